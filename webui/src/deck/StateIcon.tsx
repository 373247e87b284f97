import { CircleAlert, CircleCheck, CircleSlash, Hand, Hourglass } from "lucide";
import type { Session } from "../api/types";
import { Spinner } from "../ui/Empty";
import { Icon } from "../ui/Icon";
import { needsOwner } from "./sessions";

export function StateIcon({ session }: { session: Session }) {
  if (needsOwner(session)) return <Icon of={Hand} class="attention" />;
  if (session.state === "idle") return <Icon of={session.limit ? Hourglass : CircleCheck} class="muted" />;
  if (session.state !== "exited") return <Spinner />;
  const failed = session.exit?.reason === "ended" && Boolean(session.exit.status);
  return failed ? <Icon of={CircleAlert} class="failed" /> : <Icon of={CircleSlash} class="muted" />;
}
