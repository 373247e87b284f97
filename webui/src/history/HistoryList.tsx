import { History, Search, SearchX } from "lucide";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Conversation } from "../api/types";
import { Link } from "../app/router";
import { folderName } from "../deck/describe";
import { sessionWithId } from "../deck/sessions";
import { PageTabs } from "../deck/Tabs";
import { Empty, Loading, Problem, Spinner } from "../ui/Empty";
import { Icon } from "../ui/Icon";
import type { Listing } from "./listing";
import { conversationURL } from "./urls";

function dated(time: string): string {
  const [then, now] = [new Date(time), new Date()];
  if (then.toDateString() === now.toDateString()) return then.toLocaleTimeString(undefined, { timeStyle: "short" });
  const year = then.getFullYear() === now.getFullYear() ? undefined : "numeric";
  return then.toLocaleDateString(undefined, { year, month: "short", day: "numeric" });
}

function Marked({ text, query }: { text: string; query: string }) {
  if (!query) return <>{text}</>;
  const words = query.split(/\s+/).map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const pieces = text.split(new RegExp(`(${words.join("|")})`, "iu"));
  return <>{pieces.map((piece, n) => (n % 2 ? <mark key={n}>{piece}</mark> : piece))}</>;
}

function Row({ conversation, query }: { conversation: Conversation; query: string }) {
  const { id, agent, cwd, title, updatedAt, session, excerpt, problem } = conversation;
  return (
    <li class="row" aria-label={title}>
      <Link to={conversationURL(id)} class="past">
        <strong class="clip">
          <Marked text={title} query={query} />
        </strong>
        <span class="row-meta">
          <span class="clip">
            <Marked text={cwd ? `${agent} · ${folderName(cwd)}` : agent} query={query} />
          </span>
          <time dateTime={updatedAt}>· {dated(updatedAt)}</time>
          {session && sessionWithId(session) && <b class="accent">On the deck</b>}
        </span>
        {excerpt && (
          <span class="row-preview">
            <Marked text={excerpt} query={query} />
          </span>
        )}
        {problem && <span class="row-preview failed">{problem}</span>}
      </Link>
    </li>
  );
}

function Ending({ listing }: { listing: Listing }) {
  const { rows, after, busy, problem } = listing.state.value;
  if (problem) return <Problem text={problem} retry={() => listing.more()} />;
  if (busy && !listing.query) return <Loading />;
  if (after === null && rows.length > 0) return null;
  if (after === null) {
    return listing.query ? (
      <Empty icon={SearchX} title="No conversation matches">
        <p>Every word must be in the title, folder or id, or all in one message. Try fewer words.</p>
      </Empty>
    ) : (
      <Empty icon={History} title="No conversations yet">
        <p>Start an agent with New, or in any terminal on your computer, and its conversation appears here.</p>
      </Empty>
    );
  }
  const [label, act] = busy ? ["Stop", () => listing.stop()] : ["Search further", () => listing.more()];
  return (
    <div class="history-ending">
      {listing.query && (
        <span class="hint" role="status">
          {busy && <Spinner />} {busy ? "Searching… " : ""}
          {rows.length} found so far
        </span>
      )}
      <button type="button" class="button" onClick={act}>
        {listing.query ? label : "Show more"}
      </button>
    </div>
  );
}

interface Props {
  listing: Listing;
  text: string;
  onText: (text: string) => void;
}

export function HistoryList({ listing, text, onText }: Props) {
  const scroll = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => scroll.current?.scrollTo(0, listing.scrollTop), [listing]);
  function keepPlace() {
    listing.scrollTop = scroll.current?.scrollTop ?? 0;
  }
  return (
    <>
      <header class="bar history-bar">
        <h1>History</h1>
        <label class="search">
          <Icon of={Search} />
          <input
            type="search"
            placeholder="Title, folder or words"
            aria-label="Search conversations"
            value={text}
            onInput={(event) => onText(event.currentTarget.value)}
          />
        </label>
      </header>
      <div ref={scroll} class="scroll" onScroll={keepPlace}>
        <div class="page history">
          <ul aria-label="Conversations">
            {listing.state.value.rows.map((conversation) => (
              <Row key={conversation.id} conversation={conversation} query={listing.query} />
            ))}
          </ul>
          <Ending listing={listing} />
        </div>
      </div>
      <PageTabs />
    </>
  );
}
