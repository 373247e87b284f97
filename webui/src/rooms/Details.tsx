import { Archive, ArchiveRestore, CircleSlash, FileDiff, Pencil, Trash2, UserMinus, UserPlus } from "lucide";
import { useState } from "preact/hooks";
import { request } from "../api/client";
import { MaxRoomNameRunes, type Room, type RoomChange, type RoomMember } from "../api/types";
import { Link, redirect, sessionURL } from "../app/router";
import { without } from "../app/stored";
import { clearDraft } from "../compose/drafts";
import { shortPath, stateLabel, whereabouts } from "../deck/describe";
import { StateIcon } from "../deck/StateIcon";
import { sessionWithId } from "../deck/sessions";
import { changesURL } from "../review/urls";
import { Icon, IconButton } from "../ui/Icon";
import { openSheet, SheetForm } from "../ui/Sheet";
import { toast, toastFailure } from "../ui/toast";
import { Frame } from "./Frame";
import { ModeChoice } from "./ModeChoice";
import { lastRead, roomDraftKey } from "./marks";
import { NameField } from "./NameField";
import { roomPath } from "./places";
import { dropUnsent } from "./unsent";

export const changeRoom = ({ id }: Room, change: RoomChange) =>
  request<Room, RoomChange>("PATCH", roomPath(id), change);

function WhatStays({ members }: { members: RoomMember[] }) {
  return (
    <p class="hint">
      Folders and the agents' own logs are left alone.{" "}
      {members.some(({ worktree }) => worktree) && (
        <>
          A worktree with uncommitted or unmerged work is kept, under <Link to="/review">Worktrees</Link>.
        </>
      )}
    </p>
  );
}

function MemberRow({ room, member }: { room: Room; member: RoomMember }) {
  const session = sessionWithId(member.session);
  const remove = () => request("DELETE", roomPath(room.id, `/members/${encodeURIComponent(member.name)}`));
  const confirm = () =>
    openSheet(
      `Remove ${member.name}?`,
      <SheetForm verb="Remove" danger submit={remove}>
        <p>This ends the agent and deletes its session. Its messages stay in the room.</p>
        <WhatStays members={[member]} />
      </SheetForm>,
    );
  return (
    <li class="row room-line" aria-label={member.name}>
      <Link to={sessionURL(member.session)} class="item">
        {session ? <StateIcon session={session} /> : <Icon of={CircleSlash} class="muted" />}
        <span>
          <strong class="clip">{member.name}</strong>
          <small class="clip">
            {session ? `${stateLabel(session)} · ${whereabouts(session)}` : "Its session was deleted"}
          </small>
        </span>
      </Link>
      {session && (
        <Link to={changesURL(session.id)} class="button quiet" aria-label={`Changes of ${member.name}`}>
          <Icon of={FileDiff} />
          Changes
        </Link>
      )}
      <IconButton icon={UserMinus} label={`Remove ${member.name}`} onClick={confirm} />
    </li>
  );
}

function Rename({ room }: { room: Room }) {
  const [name, setName] = useState(room.name);
  return (
    <SheetForm verb="Rename" submit={() => changeRoom(room, { name })}>
      <NameField value={name} onText={setName} maxLength={MaxRoomNameRunes} />
    </SheetForm>
  );
}

function confirmDelete(room: Room) {
  async function remove() {
    await request("DELETE", roomPath(room.id));
    clearDraft(roomDraftKey(room.id));
    dropUnsent((item) => item.room === room.id);
    lastRead.update((marks) => without(marks, (id) => id === room.id));
    redirect("/rooms");
  }
  const names = room.members.map(({ name }) => name).join(", ");
  openSheet(
    "Delete this room?",
    <SheetForm verb="Delete" danger submit={remove}>
      <p>
        This deletes <b>{room.name}</b> and its messages{names && `, and ends and deletes the sessions of ${names}`}.
      </p>
      <WhatStays members={room.members} />
    </SheetForm>,
  );
}

export const restoreRoom = (room: Room) => changeRoom(room, { archived: false }).catch(toastFailure);

function archive(room: Room) {
  const submit = async () => {
    await changeRoom(room, { archived: true });
    toast(`${room.name} is archived, and its agents are stopped.`);
  };
  if (room.backlog === 0) return submit().catch(toastFailure);
  openSheet(
    "Archive this room?",
    <SheetForm verb="Archive" submit={submit}>
      <p>Members are still at work. This stops them, and cancels the messages that are waiting.</p>
    </SheetForm>,
  );
}

export function Details({ room }: { room: Room }) {
  return (
    <Frame title={room.name} above={roomPath(room.id)}>
      <section>
        <h2 class="caption">Members</h2>
        <ul>
          {room.members.map((member) => (
            <MemberRow key={member.session} room={room} member={member} />
          ))}
          {!room.archived && (
            <li class="row">
              <Link to={roomPath(room.id, "/add")} class="item">
                <Icon of={UserPlus} class="accent" />
                <span class="accent">Add a member</span>
              </Link>
            </li>
          )}
        </ul>
      </section>
      <div class="card stack padded">
        <ModeChoice mode={room.mode} onChoose={(mode) => changeRoom(room, { mode }).catch(toastFailure)} />
        {room.root && <p class="hint">Members start in {shortPath(room.root)}.</p>}
      </div>
      <div class="card">
        <button type="button" class="item" onClick={() => openSheet("Rename this room", <Rename room={room} />)}>
          <Icon of={Pencil} />
          Rename
        </button>
        <button type="button" class="item" onClick={() => (room.archived ? restoreRoom : archive)(room)}>
          <Icon of={room.archived ? ArchiveRestore : Archive} />
          {room.archived ? "Restore" : "Archive"}
        </button>
        <button type="button" class="item failed" onClick={() => confirmDelete(room)}>
          <Icon of={Trash2} />
          Delete
        </button>
      </div>
    </Frame>
  );
}
