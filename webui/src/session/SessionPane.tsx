import { SearchX } from "lucide";
import { useLayoutEffect } from "preact/hooks";
import type { Session } from "../api/types";
import { isDesktop } from "../app/device";
import { lazy } from "../app/lazy";
import { defaultView, type View, viewBySession } from "../app/preferences";
import { Link, routedSession } from "../app/router";
import { sessions, sessionWithId } from "../deck/sessions";
import { HostNotice } from "../hosts/HostNotice";
import { link } from "../link/events";
import { LinkHint } from "../link/LinkStatus";
import { useViewing } from "../link/presence";
import { Empty, Loading } from "../ui/Empty";
import { Ended, LastOutput } from "./Ended";
import { rememberView, SessionHeader } from "./SessionHeader";

const ChatView = lazy(async () => (await import("../chat/ChatView")).ChatView);
const TerminalView = lazy(async () => (await import("../terminal/TerminalView")).TerminalView);

function Body({ id, session, view }: { id: string; session?: Session; view: View }) {
  if (!session && sessions.value) {
    return (
      <Empty icon={SearchX} title="This session is gone">
        <p>It has been deleted, or the link is wrong.</p>
        <Link to="/" class="button primary">
          Go to the deck
        </Link>
      </Empty>
    );
  }
  if (!session && link.failures.value === 0) return <Loading />;
  if (view === "chat") return <ChatView id={id} session={session} />;
  if (session?.state !== "exited") return <TerminalView id={id} />;
  return (
    <>
      <LastOutput id={id} />
      <Ended session={session} />
    </>
  );
}

export function SessionPane({ id }: { id: string }) {
  const session = sessionWithId(id);
  const routedView = routedSession.value?.id === id ? routedSession.value.view : undefined;
  const view = session?.chat === false ? "terminal" : (routedView ?? viewBySession.value[id] ?? defaultView.value);
  useViewing(id);
  useLayoutEffect(() => routedView && rememberView(id, routedView), [routedView]);

  return (
    <section class="pane" aria-label={`Session ${session?.name ?? ""}`}>
      <SessionHeader id={id} session={session} view={view} />
      {!isDesktop.value && <LinkHint />}
      {session && <HostNotice session={session} view={view} />}
      <Body id={id} session={session} view={view} />
    </section>
  );
}
