import { ArrowDown, FileText, Users } from "lucide";
import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Room, RoomChat, RoomMember } from "../api/types";
import { isDesktop, isVisible } from "../app/device";
import { Link, sessionURL } from "../app/router";
import { Scroller } from "../chat/scroller";
import { changeDraft } from "../compose/drafts";
import { needsOwner, sessionWithId } from "../deck/sessions";
import { link } from "../link/events";
import { LinkHint, LinkStatus } from "../link/LinkStatus";
import { useViewing } from "../link/presence";
import { PromptCard } from "../prompt/PromptCard";
import { DraftNotice } from "../session/DraftNotice";
import { Empty, Problem } from "../ui/Empty";
import { Icon, IconButton, keepFocus } from "../ui/Icon";
import { useAction } from "../ui/useAction";
import { restoreRoom } from "./Details";
import { Up } from "./Frame";
import type { Feed } from "./feed";
import { modeNames } from "./ModeChoice";
import { lastRead, roomDraftKey } from "./marks";
import { Post } from "./Post";
import { Progress } from "./Progress";
import { roomPath } from "./places";
import { RoomComposer } from "./RoomComposer";
import { dropUnsent, type Unsent, unsent } from "./unsent";

function Header({ room }: { room: Room }) {
  const names = room.members.map(({ name }) => name).join(", ");
  return (
    <header class="bar session-bar">
      <Up to="/rooms" />
      <div class="session-title">
        <h1 class="clip">{room.name}</h1>
        {link.online.value ? (
          <p>
            <span class="clip">{[modeNames[room.mode], names].filter(Boolean).join(" · ")}</span>
          </p>
        ) : (
          <LinkStatus />
        )}
      </div>
      <Link to={roomPath(room.id, "/artifacts")} class="icon-button" aria-label="Artifacts" title="Artifacts">
        <Icon of={FileText} />
      </Link>
      <Link
        to={roomPath(room.id, "/details")}
        class="icon-button"
        aria-label="Members and mode"
        title="Members and mode"
      >
        <Icon of={Users} />
      </Link>
    </header>
  );
}

function takeBack({ id, room, text }: Unsent) {
  changeDraft(roomDraftKey(room), (draft) => ({ ...draft, text: [draft.text, text].filter(Boolean).join("\n\n") }));
  dropUnsent((item) => item.id === id);
}

export function UnsentMessages({ room, chat }: { room: string; chat?: RoomChat }) {
  const hasArrived = ({ id, number }: Unsent) =>
    Boolean(chat && (number ? number <= chat.room.last : chat.messages.some((message) => message.id === id)));
  const mine = unsent.value.filter((item) => item.room === room);
  useEffect(() => {
    if (mine.some(hasArrived)) dropUnsent((item) => item.room === room && hasArrived(item));
  });
  const onItsWay = link.online.value ? "Sending…" : "Sent when the link is back";
  return mine
    .filter((item) => !hasArrived(item))
    .map((item) => (
      <article key={item.id} class="message user pending" aria-label="Pending message">
        <div class="bubble-row">
          <p class="bubble">{item.text}</p>
        </div>
        <footer>
          {item.refusal ? <span class="failed">Not sent. {item.refusal}</span> : <span>{onItsWay}</span>}
          {item.refusal && (
            <button type="button" class="button quiet" onClick={() => takeBack(item)}>
              Edit
            </button>
          )}
        </footer>
      </article>
    ));
}

function Messages({ feed, chat, scroller }: { feed: Feed; chat: RoomChat; scroller: Scroller }) {
  const list = useRef<HTMLElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const { room, messages } = chat;
  const earlier = useAction(() => feed.loadEarlier());
  const isReading = scroller.atEnd.value && isVisible.value;
  const unread = room.last - (lastRead.value[room.id] ?? 0);

  useLayoutEffect(() => {
    const detach = list.current && content.current ? scroller.attach(list.current, content.current) : undefined;
    scroller.toEnd();
    return detach;
  }, []);
  useEffect(() => {
    if (isReading) lastRead.update((marks) => ({ ...marks, [room.id]: room.last }));
  }, [isReading, room.last]);

  const toEnd = { onMouseDown: keepFocus, onClick: () => scroller.toEnd() };
  return (
    <div class="transcript">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <section ref={list} class="scroll" aria-label="Conversation" tabIndex={0}>
        <div ref={content} class="messages">
          {(messages[0]?.number ?? 1) > 1 && (
            <div class="earlier">
              <button type="button" class="button quiet" aria-disabled={earlier.busy} onClick={() => earlier.run()}>
                Load earlier
              </button>
              <Problem text={earlier.error} />
            </div>
          )}
          {messages.map((message) => {
            const place = room.members.findIndex(({ name }) => name === message.from);
            return <Post key={message.number} message={message} place={place} session={room.members[place]?.session} />;
          })}
          {room.members.length === 0 && !room.archived && (
            <Empty icon={Users} title="Nobody is here yet">
              <p>Each member is an agent in a session of its own.</p>
            </Empty>
          )}
          {!room.archived && (room.members.length === 0 || messages.every(({ speaker }) => speaker === "deck")) && (
            <Link to={roomPath(room.id, "/add")} class="button room-invite">
              Add a member
            </Link>
          )}
          <UnsentMessages room={room.id} chat={chat} />
          {link.online.value && <Problem text={feed.problem.value} retry={() => feed.refresh()} />}
        </div>
      </section>
      {!scroller.atEnd.value &&
        (unread > 0 ? (
          <button type="button" class="jump button primary round" {...toEnd}>
            <Icon of={ArrowDown} />
            {unread} new
          </button>
        ) : (
          <IconButton class="jump" icon={ArrowDown} label="Go to the end" {...toEnd} />
        ))}
    </div>
  );
}

/** What a member says shows here, so its own session counts as seen. */
function Watching({ session }: { session: string }) {
  useViewing(session);
  return null;
}

/** One question at a time, and it keeps its place until it is answered, so that none slides under a finger. */
function Asking({ members }: { members: RoomMember[] }) {
  const shown = useRef<string>(undefined);
  const asking = members.flatMap(({ name, session: id }) => {
    const session = sessionWithId(id);
    return session && needsOwner(session) ? [{ name, session }] : [];
  });
  const first = asking.find(({ session }) => session.id === shown.current) ?? asking[0];
  shown.current = first?.session.id;
  if (!first) return null;
  const { id, prompt, draft } = first.session;
  const others = asking.filter((other) => other !== first).map(({ name }) => name);
  return (
    <section key={id} class="pinned" aria-label={`${first.name} needs you`}>
      <Link to={sessionURL(id)} class="room-asker">
        <b>{first.name} needs you</b>
        {others.length > 0 && `Next: ${others.join(", ")}`}
      </Link>
      {draft && <DraftNotice id={id} draft={draft} />}
      {prompt && <PromptCard session={id} prompt={prompt} withKeys />}
    </section>
  );
}

export function RoomView({ feed, chat }: { feed: Feed; chat: RoomChat }) {
  const { room } = chat;
  const scroller = useMemo(() => new Scroller(), []);
  return (
    <section class="pane" aria-label={`Room ${room.name}`}>
      <Header room={room} />
      {!isDesktop.value && <LinkHint />}
      <div class="chat">
        <Messages feed={feed} chat={chat} scroller={scroller} />
        {room.backlog > 0 && <Progress chat={chat} />}
        <Asking members={room.members} />
        {room.archived ? (
          <div class="ended stack">
            <p class="hint">This room is archived, and its agents are stopped.</p>
            <button type="button" class="button primary" onClick={() => restoreRoom(room)}>
              Restore
            </button>
          </div>
        ) : (
          <RoomComposer room={room.id} members={room.members} onSent={() => scroller.toEnd()} />
        )}
      </div>
      {room.members.map(({ session }) => (
        <Watching key={session} session={session} />
      ))}
    </section>
  );
}
