import { Folder } from "lucide";
import { useState } from "preact/hooks";
import { request } from "../api/client";
import { LocalHost, type Task, type TaskMode, type NewTask as Wanted } from "../api/types";
import { redirect } from "../app/router";
import { clearDraft, draftFor, setDraftText } from "../compose/drafts";
import { shortPath } from "../deck/describe";
import { type Offers, useOffers } from "../presets/presets";
import { FolderPicker } from "../start/FolderPicker";
import { Path } from "../start/Path";
import { Loading, Problem } from "../ui/Empty";
import { Choice, TextBox } from "../ui/fields";
import { Icon } from "../ui/Icon";
import { openSheet } from "../ui/Sheet";
import { useAction } from "../ui/useAction";
import { modeNames, taskPath } from "./describe";
import { Subpage } from "./Subpage";

const [textKey, partsKey] = ["task", "task/parts"];

const modes: [TaskMode, string][] = [
  ["auto", "The mode is picked from your words."],
  ["work", "One agent does the job."],
  ["think", "One agent answers, and can't change files."],
  ["plan", "A thinker writes the steps, and a worker carries them out."],
  ["fanout", "Each subtask gets its own agent, all at once."],
];

async function delegate(wanted: Wanted) {
  const { id } = await request<Task, Wanted>("POST", "/tasks", wanted);
  clearDraft(textKey);
  clearDraft(partsKey);
  redirect(taskPath(id));
}

function Form({ choices, presets }: Offers) {
  const [mode, setMode] = useState<TaskMode>("auto");
  const [agent, setAgent] = useState("");
  const [cwd, setCwd] = useState("");
  const [worktree, setWorktree] = useState(false);
  const start = useAction(delegate);

  const agents = choices.agents.filter(({ chat, problem }) => chat && !problem);
  const usable = presets.filter(({ enabled, problem, agent }) => enabled && !problem && agent !== "shell");
  const preset = usable.find(({ id }) => id === agent);
  const ownFolder = preset?.cwd || agents.find(({ id }) => id === (preset?.agent ?? agent))?.cwd;
  const host = preset?.host ?? LocalHost;
  const recent = choices.recent.find((pair) => pair.host === host)?.cwd;
  const folder = cwd || ownFolder || recent || "~";
  const parts = draftFor(partsKey).text;
  const subtasks = mode === "fanout" ? parts.split("\n").filter((line) => line.trim()) : undefined;
  const wanted = { text: draftFor(textKey).text, mode, agent, subtasks, cwd: folder, worktree };

  return (
    <form class="card stack padded" onSubmit={(event) => start.onSubmit(event, wanted)}>
      <Choice legend="Mode" value={mode} options={modes.map(([id]) => [id, modeNames[id]])} onChoose={setMode} />
      <p class="hint">{modes.find(([id]) => id === mode)?.[1]}</p>
      {subtasks && (
        <TextBox
          aria-label="Subtasks, one on each line"
          placeholder="Subtasks, one on each line"
          rows={3}
          value={parts}
          onText={(text) => setDraftText(partsKey, text)}
        />
      )}
      <Choice
        legend={mode === "plan" ? "Worker" : "Agent"}
        value={agent}
        options={[["", "Default"], ...[...agents, ...usable].map(({ id, name }): [string, string] => [id, name])]}
        onChoose={setAgent}
      />
      <div class="field">
        Folder
        <button
          type="button"
          class="item folder-button"
          aria-label={`Folder: ${shortPath(folder)}`}
          onClick={() => openSheet("Choose a folder", <FolderPicker host={host} start={folder} onChoose={setCwd} />)}
        >
          <Icon of={Folder} />
          <Path text={shortPath(folder)} />
          <b class="accent">Change</b>
        </button>
      </div>
      {mode !== "think" && (
        <label class="option">
          <input type="checkbox" checked={worktree} onChange={(event) => setWorktree(event.currentTarget.checked)} />
          Give each worker its own git worktree
        </label>
      )}
      <Problem text={start.error} />
      <button type="submit" class="button primary" disabled={start.busy || !wanted.text.trim()}>
        {start.busy ? "Starting…" : "Start the task"}
      </button>
    </form>
  );
}

export function NewTask() {
  const { value: offers, error, retry } = useOffers();
  return (
    <Subpage title="New task">
      <TextBox
        aria-label="What should be done?"
        placeholder="What should be done?"
        rows={3}
        value={draftFor(textKey).text}
        onText={(text) => setDraftText(textKey, text)}
      />
      <Problem text={error} retry={retry} />
      {offers ? <Form {...offers} /> : !error && <Loading />}
    </Subpage>
  );
}
