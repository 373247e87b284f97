import { useState } from "preact/hooks";
import { request } from "../api/client";
import {
  type Agent,
  type Choices,
  LocalHost,
  MaxMemberNameRunes,
  type NewRoomMember,
  type Room,
  type RoomMember,
} from "../api/types";
import { TargetFields } from "../start/TargetFields";
import { firstTarget, type Target } from "../start/target";
import { Loading, Problem } from "../ui/Empty";
import { Toggle } from "../ui/fields";
import { useAction, useLoaded } from "../ui/useAction";
import { Frame } from "./Frame";
import { NameField } from "./NameField";
import { returnTo, roomPath } from "./places";

/** Only an agent with a chat can be a member, and only one that is installed is worth listing. */
function forMembers(choices: Choices): Choices {
  const usable = (agents: Agent[]) => agents.filter(({ chat, problem }) => chat && !problem);
  const agents = usable(choices.agents).length ? usable(choices.agents) : choices.agents.filter(({ chat }) => chat);
  return { ...choices, agents, hosts: choices.hosts.map((host) => ({ ...host, agents: usable(host.agents) })) };
}

function MemberForm({ room, choices, above }: { room: Room; choices: Choices; above: string }) {
  const inRoot = (target: Target) => (room.root && target.host === LocalHost ? { ...target, cwd: room.root } : target);
  const [target, setTarget] = useState(() => inRoot(firstTarget(choices, LocalHost)));
  const [name, setName] = useState("");
  const [worktree, setWorktree] = useState(room.members.some((member) => member.worktree));
  const add = useAction(async () => {
    await request<RoomMember, NewRoomMember>("POST", roomPath(room.id, "/members"), { ...target, name, worktree });
    returnTo(above);
  });

  return (
    <form class="card stack padded" onSubmit={add.onSubmit}>
      <TargetFields
        choices={choices}
        target={target}
        onChange={(next) => setTarget(next.host === target.host ? next : inRoot(next))}
      />
      <NameField value={name} onText={setName} maxLength={MaxMemberNameRunes} placeholder={target.agent} />
      <Toggle checked={worktree} onToggle={setWorktree}>
        Its own git worktree
        <small>Its edits stay on a branch until you merge them.</small>
      </Toggle>
      <Problem text={add.error} />
      <button type="submit" class="button primary" aria-disabled={add.busy}>
        {add.busy ? "Starting…" : "Add to the room"}
      </button>
    </form>
  );
}

export function AddMember({ room }: { room: Room }) {
  const { value, error, retry } = useLoaded(() => request<Choices>("GET", "/choices").then(forMembers));
  const above = roomPath(room.id, history.state?.cameFrom?.endsWith("/details") ? "/details" : "");
  return (
    <Frame title="Add a member" above={above}>
      <Problem text={error} retry={retry} />
      {value ? <MemberForm room={room} choices={value} above={above} /> : !error && <Loading />}
    </Frame>
  );
}
