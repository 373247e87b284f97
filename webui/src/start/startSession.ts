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

/** The ids of requests that got no answer. The same again takes the same id, so a lost reply can't double an agent. */
const unanswered = new Map<string, string>();

async function start(path: string, wanted: NewSession | PresetStart): Promise<Session> {
  const key = path + JSON.stringify(wanted);
  const id = unanswered.get(key) ?? crypto.randomUUID();
  unanswered.set(key, id);
  const session = await request<Session, typeof wanted>("POST", path, { ...wanted, id });
  unanswered.delete(key);
  return open(session);
}

export const startSession = (wanted: NewSession) => start("/sessions", wanted);

export const startPreset = (id: string, prompt = "") => start(`/presets/${id}/start`, { prompt });
