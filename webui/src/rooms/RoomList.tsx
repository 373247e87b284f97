import { Archive, Hand, Pause, Plus, Users } from "lucide";
import { request } from "../api/client";
import type { Room } from "../api/types";
import { Link } from "../app/router";
import { draftFor } from "../compose/drafts";
import { age } from "../deck/describe";
import { waiting } from "../deck/sessions";
import { PageTabs } from "../deck/Tabs";
import { revisionOf } from "../link/changes";
import { Empty, Loading, Problem, Spinner } from "../ui/Empty";
import { Icon } from "../ui/Icon";
import { useLoaded } from "../ui/useAction";
import { lastRead, roomDraftKey } from "./marks";
import { roomPath } from "./places";
import { unsent } from "./unsent";

const needsOwner = ({ members }: Room) => members.some(({ session }) => waiting.value.some(({ id }) => id === session));

function RoomIcon({ room }: { room: Room }) {
  if (needsOwner(room)) return <Icon of={Hand} class="attention" />;
  if (room.backlog > 0) return <Spinner />;
  return <Icon of={room.archived ? Archive : room.paused ? Pause : Users} class="muted" />;
}

function summary(room: Room): [tag: string, text: string] {
  const refused = unsent.value.find((item) => item.room === room.id && item.refusal);
  const draft = draftFor(roomDraftKey(room.id)).text;
  if (needsOwner(room)) return ["Needs you", room.preview];
  if (refused) return ["Not sent", refused.text];
  return draft ? ["Draft", draft] : ["", room.preview];
}

function RoomRow({ room }: { room: Room }) {
  const [tag, text] = summary(room);
  const isUnread = !room.archived && room.last > (lastRead.value[room.id] ?? 0);
  return (
    <li class="row" data-attention={needsOwner(room)} aria-label={room.name}>
      <Link to={roomPath(room.id)} class="row-link">
        <RoomIcon room={room} />
        <span class="row-title">
          <strong class="clip">{room.name}</strong>
          {isUnread && <span class="unseen" role="img" aria-label="Unread messages" />}
        </span>
        <span class="row-meta">
          <span class="clip">{room.members.map(({ name }) => name).join(", ") || "No members"}</span>
          <time dateTime={room.activeAt}>· {age(room.activeAt, Date.now())}</time>
        </span>
        <span class="row-preview">
          {tag && <b>{tag} · </b>}
          {text}
        </span>
      </Link>
    </li>
  );
}

export function RoomList() {
  const { value: rooms, error, retry } = useLoaded(() => request<Room[]>("GET", "/rooms"), revisionOf("/rooms"));
  const archived = rooms?.filter((room) => room.archived) ?? [];
  const rows = (some: Room[]) => (
    <ul>
      {some.map((room) => (
        <RoomRow key={room.id} room={room} />
      ))}
    </ul>
  );
  return (
    <>
      <header class="bar deck-bar">
        <h1>Rooms</h1>
        <Link to="/rooms/new" class="button quiet">
          <Icon of={Plus} />
          New room
        </Link>
      </header>
      <div class="scroll">
        <div class="page history">
          <Problem text={error} retry={retry} />
          {!rooms && !error && <Loading />}
          {rooms?.length === 0 && (
            <Empty icon={Users} title="No rooms yet">
              <p>A room is a group chat with several agents. Ask them all, or mention one.</p>
              <Link to="/rooms/new" class="button primary">
                Make a room
              </Link>
            </Empty>
          )}
          {rows(rooms?.filter((room) => !room.archived) ?? [])}
          {archived.length > 0 && (
            <section>
              <h2 class="caption">Archived</h2>
              {rows(archived)}
            </section>
          )}
        </div>
      </div>
      <PageTabs />
    </>
  );
}
