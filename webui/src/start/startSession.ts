import { request } from "../api/client";
import type { NewSession, PresetStart, Session } from "../api/types";
import { redirect, sessionURL } from "../app/router";
import { addSession } from "../deck/sessions";

/** Opens a new session in place of the present page, so that Back leads to the deck. */
function open(session: Session): Session {
  addSession(session);
  redirect(sessionURL(session.id));
  return session;
}

export const startSession = (wanted: NewSession) =>
  request<Session, NewSession>("POST", "/sessions", wanted).then(open);

export const startPreset = (id: string, prompt = "") =>
  request<Session, PresetStart>("POST", `/presets/${id}/start`, { prompt }).then(open);
