import { Ellipsis, MessageSquare, SquareTerminal, X } from "lucide";
import type { Session } from "../api/types";
import { isDesktop } from "../app/device";
import { type View, viewBySession } from "../app/preferences";
import { redirect, sessionURL } from "../app/router";
import { without } from "../app/stored";
import { stateLabel, whereabouts } from "../deck/describe";
import { openSessionMenu } from "../deck/SessionMenu";
import { StateIcon } from "../deck/StateIcon";
import { sessionWithId, waiting } from "../deck/sessions";
import { closePane } from "../desk/panes";
import { link } from "../link/events";
import { LinkStatus } from "../link/LinkStatus";
import { Icon, IconButton } from "../ui/Icon";
import { BackLink } from "../ui/Page";

/** Also forgets the sessions that have been deleted since. */
export function rememberView(id: string, view: View): void {
  const isDeleted = (other: string) => link.online.peek() && !sessionWithId(other);
  viewBySession.update((views) => ({ ...without(views, isDeleted), [id]: view }));
}

const views = [
  { view: "chat", label: "Chat", icon: MessageSquare },
  { view: "terminal", label: "Terminal", icon: SquareTerminal },
] as const;

function ViewSwitch({ id, current }: { id: string; current: View }) {
  return (
    <div class="segments view-switch">
      {views.map(({ view, label, icon }) => (
        <button
          key={view}
          type="button"
          aria-label={label}
          title={label}
          aria-pressed={view === current}
          onClick={() => redirect(sessionURL(id, view))}
        >
          <Icon of={icon} />
          <span>{label}</span>
        </button>
      ))}
    </div>
  );
}

export function SessionHeader({ id, session, view }: { id: string; session?: Session; view: View }) {
  const Title = isDesktop.value ? "h2" : "h1";
  return (
    <header class="bar session-bar">
      {!isDesktop.value && <BackLink waiting={waiting.value.filter((other) => other.id !== id).length} />}
      <div class="session-title">
        <Title class="clip">{session?.name ?? "Session"}</Title>
        {session && link.online.value ? (
          <p>
            <StateIcon session={session} />
            <span class="clip">
              <span role="status">{stateLabel(session)}</span> · {whereabouts(session)}
            </span>
          </p>
        ) : (
          <LinkStatus />
        )}
      </div>
      {session?.chat !== false && <ViewSwitch id={id} current={view} />}
      {session && <IconButton icon={Ellipsis} label="Session menu" onClick={() => openSessionMenu(session)} />}
      {isDesktop.value && <IconButton icon={X} label="Close pane" onClick={() => closePane(id)} />}
    </header>
  );
}
