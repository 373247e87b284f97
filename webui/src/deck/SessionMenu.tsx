import {
  Archive,
  ArchiveRestore,
  Bell,
  BellOff,
  CircleStop,
  FileDiff,
  type IconNode,
  Pencil,
  Play,
  Trash2,
} from "lucide";
import { useState } from "preact/hooks";
import { request, sessionPath } from "../api/client";
import { MaxNameRunes, type Session, type SessionChange } from "../api/types";
import { isDesktop } from "../app/device";
import { Link, navigate, returnToDeck, routedSession } from "../app/router";
import { closePane } from "../desk/panes";
import { resume } from "../session/resume";
import { Problem } from "../ui/Empty";
import { Icon } from "../ui/Icon";
import { closeSheet, openSheet, SheetForm } from "../ui/Sheet";
import { toast } from "../ui/toast";
import { useAction } from "../ui/useAction";
import { fullPlace } from "./describe";

const change = (id: string, body: SessionChange) => request<Session, SessionChange>("PATCH", sessionPath(id), body);

function Rename({ session }: { session: Session }) {
  const [name, setName] = useState(session.name);
  return (
    <SheetForm verb="Rename" submit={() => change(session.id, { name: name.trim() })}>
      <label class="field">
        Name
        <input
          type="text"
          autofocus
          maxLength={MaxNameRunes}
          value={name}
          onFocus={(event) => event.currentTarget.select()}
          onInput={(event) => setName(event.currentTarget.value)}
        />
      </label>
      <p class="hint">Leave it empty to let the agent name it.</p>
    </SheetForm>
  );
}

function confirmStop({ id, name }: Session) {
  openSheet(
    "Stop this session?",
    <SheetForm verb="Stop" submit={() => request("POST", sessionPath(id, "/stop"))}>
      <p>
        This ends <b>{name}</b> and whatever it is doing. Its chat and last screen stay on the deck.
      </p>
    </SheetForm>,
  );
}

function confirmArchive({ id, name }: Session) {
  openSheet(
    "Archive this session?",
    <SheetForm verb="Stop and archive" submit={() => change(id, { archived: true })}>
      <p>
        This ends <b>{name}</b> and whatever it is doing. You can restore or resume it from Archived, at the end of the
        deck.
      </p>
    </SheetForm>,
  );
}

export function confirmDelete({ id, name, cwd }: Session): void {
  async function remove() {
    const kept = await request<Session | undefined>("DELETE", sessionPath(id));
    if (kept?.outage) toast(`${kept.outage.error} The session will be deleted when it is back.`);
    if (isDesktop.value) closePane(id);
    else if (routedSession.value?.id === id) returnToDeck();
  }
  openSheet(
    "Delete this session?",
    <SheetForm verb="Delete" danger submit={remove}>
      <p>
        This ends <b>{name}</b> and removes it and its attachments. The conversation stays in History.
      </p>
      {cwd.includes("/.agent-deck-worktrees/") ? (
        <p>
          Its worktree goes too, unless it holds work that isn't merged: then it is kept under{" "}
          <Link to="/review">Worktrees</Link>.
        </p>
      ) : (
        <p>The folder is left alone.</p>
      )}
    </SheetForm>,
  );
}

interface MenuItemProps {
  icon: IconNode;
  label: string;
  danger?: boolean;
  onClick: () => void;
}

export function MenuItem({ icon, label, danger, onClick }: MenuItemProps) {
  return (
    <button type="button" class={danger ? "item failed" : "item"} onClick={onClick}>
      <Icon of={icon} />
      {label}
    </button>
  );
}

function Menu({ session }: { session: Session }) {
  const action = useAction((work: () => Promise<unknown>) => work().then(closeSheet));
  const apply = (body: SessionChange) => action.run(() => change(session.id, body));
  const hasEnded = session.state === "exited";
  return (
    <div>
      <p class="hint menu-path">
        {session.agent} in {fullPlace(session)}
      </p>
      <MenuItem icon={FileDiff} label="Changes and files" onClick={() => navigate(`/review/${session.id}`)} />
      <MenuItem icon={Pencil} label="Rename" onClick={() => openSheet("Rename", <Rename session={session} />)} />
      <MenuItem
        icon={session.muted ? Bell : BellOff}
        label={session.muted ? "Unmute notifications" : "Mute notifications"}
        onClick={() => apply({ muted: !session.muted })}
      />
      {hasEnded ? (
        <MenuItem icon={Play} label="Resume" onClick={() => action.run(() => resume(session.id))} />
      ) : (
        <MenuItem icon={CircleStop} label="Stop" onClick={() => confirmStop(session)} />
      )}
      <MenuItem
        icon={session.archived ? ArchiveRestore : Archive}
        label={session.archived ? "Restore" : "Archive"}
        onClick={() => (hasEnded ? apply({ archived: !session.archived }) : confirmArchive(session))}
      />
      <MenuItem icon={Trash2} label="Delete" danger onClick={() => confirmDelete(session)} />
      <Problem text={action.error} />
    </div>
  );
}

export const openSessionMenu = (session: Session) => openSheet(session.name, <Menu session={session} />);
