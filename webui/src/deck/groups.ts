import type { Session } from "../api/types";
import { needsOwner } from "./sessions";

const titles = ["Needs you", "Working", "Idle", "Stopped"] as const;

function titleFor(session: Session): (typeof titles)[number] {
  if (needsOwner(session)) return "Needs you";
  if (session.state === "exited") return "Stopped";
  return session.state === "idle" ? "Idle" : "Working";
}

export const grouped = (sessions: Session[]) =>
  titles
    .map((title) => ({ title, members: sessions.filter((session) => titleFor(session) === title) }))
    .filter(({ members }) => members.length > 0);
