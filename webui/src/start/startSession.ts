import { request } from "../api/client";
import type { NewSession, Session } from "../api/types";
import { redirect, sessionURL } from "../app/router";
import { addSession } from "../deck/sessions";

/** Opens the new session in place of the present page, so that Back leads to the deck. */
export async function startSession(wanted: NewSession): Promise<Session> {
  const session = await request<Session, NewSession>("POST", "/sessions", wanted);
  addSession(session);
  redirect(sessionURL(session.id));
  return session;
}
