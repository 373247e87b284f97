import { signal } from "@preact/signals";
import { ChevronDown, ChevronUp, Layers, Search, SearchX, Settings, WifiOff } from "lucide";
import { useEffect, useState } from "preact/hooks";
import type { Session } from "../api/types";
import { Link } from "../app/router";
import { MistakeNotice } from "../hosts/MistakeNotice";
import { link } from "../link/events";
import { LinkHint, LinkStatus } from "../link/LinkStatus";
import { PushOffer } from "../push/PushOffer";
import { TunnelSlot } from "../remote/TunnelSlot";
import { Empty, Loading } from "../ui/Empty";
import { Icon } from "../ui/Icon";
import { UsageCard } from "../usage/UsageCard";
import { sessionMatches } from "./describe";
import { grouped } from "./groups";
import { ResumeAll } from "./ResumeAll";
import { SessionRow } from "./SessionRow";
import { sessions } from "./sessions";
import { Tabs } from "./Tabs";
import { useHeldWhileTouched } from "./useHeldWhileTouched";

/** Outside the component, so that they are still there on coming back from a session. */
const filter = signal("");
const unfolded = signal(false);

function setFilter(text: string) {
  filter.value = text;
}

function useNow(): number {
  const [, tick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => tick(Date.now()), 30_000);
    return () => clearInterval(timer);
  }, []);
  return Date.now();
}

function Rows({ members, now }: { members: Session[]; now: number }) {
  return (
    <ul>
      {members.map((session) => (
        <SessionRow key={session.id} session={session} now={now} />
      ))}
    </ul>
  );
}

function Archived({ members, now }: { members: Session[]; now: number }) {
  // A filter looks inside it too.
  const isOpen = unfolded.value || filter.value !== "";
  function toggle() {
    unfolded.value = !unfolded.value;
  }
  return (
    <section class="group" aria-label="Archived">
      <button type="button" class="item caption" aria-expanded={isOpen} onClick={toggle}>
        Archived <span>{members.length}</span>
        <Icon of={isOpen ? ChevronUp : ChevronDown} />
      </button>
      {isOpen && <Rows members={members} now={now} />}
    </section>
  );
}

function Groups({ all, now }: { all: Session[]; now: number }) {
  const shown = all.filter((session) => sessionMatches(session, filter.value));
  const groups = grouped(shown.filter((session) => !session.archived));
  const archived = shown.filter((session) => session.archived);
  if (all.length === 0) {
    return (
      <Empty icon={Layers} title="No sessions yet">
        <p>Start an agent with New. It keeps running when you close this page.</p>
      </Empty>
    );
  }
  if (shown.length === 0) {
    return (
      <Empty icon={SearchX} title="No session matches">
        <button type="button" class="button" onClick={() => setFilter("")}>
          Show all
        </button>
      </Empty>
    );
  }
  return (
    <>
      {groups.map(({ title, members }) => (
        <section key={title} class="group" aria-label={title}>
          <h2 class="caption">
            {title} <span>{members.length}</span>
          </h2>
          <Rows members={members} now={now} />
        </section>
      ))}
      {archived.length > 0 && <Archived members={archived} now={now} />}
      <PushOffer />
    </>
  );
}

function NotLoaded() {
  if (link.failures.value === 0) return <Loading />;
  return (
    <Empty icon={WifiOff} title="Waiting for a connection">
      <p>Your sessions appear as soon as your computer answers.</p>
    </Empty>
  );
}

export function Deck() {
  const all = useHeldWhileTouched(sessions.value);
  const now = useNow();
  return (
    <>
      <header class="bar deck-bar">
        <h1>Agent Deck</h1>
        <LinkStatus />
        <Link to="/settings" class="icon-button" aria-label="Settings" title="Settings">
          <Icon of={Settings} />
        </Link>
      </header>
      <div class="scroll deck">
        <UsageCard now={now} />
        {all?.length !== 0 && (
          <label class="search">
            <Icon of={Search} />
            <input
              type="search"
              placeholder="Filter"
              aria-label="Filter sessions"
              value={filter.value}
              onInput={(event) => setFilter(event.currentTarget.value)}
            />
          </label>
        )}
        {all && <ResumeAll all={all} />}
        {all ? <Groups all={all} now={now} /> : <NotLoaded />}
      </div>
      <LinkHint />
      <MistakeNotice />
      <TunnelSlot />
      <Tabs />
    </>
  );
}
