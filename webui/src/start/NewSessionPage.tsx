import { Folder, Play } from "lucide";
import { useState } from "preact/hooks";
import { request } from "../api/client";
import { type Agent, type Choices, MaxNameRunes, type NewSession, type Recent } from "../api/types";
import { clearDraft, draftFor, firstPromptKey, setDraftText } from "../compose/drafts";
import { folderName, hostName, shortPath } from "../deck/describe";
import { Loading, Problem } from "../ui/Empty";
import { Choice, TextBox } from "../ui/fields";
import { Icon } from "../ui/Icon";
import { Page } from "../ui/Page";
import { openSheet } from "../ui/Sheet";
import { useAction, useLoaded } from "../ui/useAction";
import { FolderPicker } from "./FolderPicker";
import { startSession } from "./startSession";

const recentShown = 4;

function useStart() {
  return useAction(async (wanted: NewSession) => {
    // A picker takes no prompt, so that stays a draft.
    await startSession({ ...wanted, prompt: wanted.pick ? "" : draftFor(firstPromptKey).text.trim() });
    if (!wanted.pick) clearDraft(firstPromptKey);
  });
}

function RecentPairs({ recent, agents }: Choices) {
  const start = useStart();
  const nameOf = (pair: Recent) => agents.find((agent) => agent.id === pair.agent)?.name ?? pair.agent;
  return (
    <section aria-label="Recent">
      <h2 class="caption">Start again in one tap</h2>
      <div class="card">
        {recent.slice(0, recentShown).map((pair) => (
          <button
            key={`${pair.agent} ${pair.host} ${pair.cwd}`}
            type="button"
            class="item"
            aria-disabled={start.busy}
            onClick={() => start.run(pair)}
          >
            <span>
              <span class="clip">
                <b>{nameOf(pair)}</b> in {folderName(pair.cwd)}
              </span>
              <small class="clip">{[hostName(pair.host), shortPath(pair.cwd)].filter(Boolean).join(":")}</small>
            </span>
            <Icon of={Play} class="accent" />
          </button>
        ))}
      </div>
      <Problem text={start.error} />
    </section>
  );
}

const firstUsable = (agents: Agent[], preferred?: string) =>
  agents.find(({ id, problem }) => id === preferred && !problem) ?? agents.find(({ problem }) => !problem);

function Custom({ agents, recent }: Choices) {
  const start = useStart();
  const [agentId, setAgentId] = useState(firstUsable(agents, recent[0]?.agent)?.id ?? "");
  const [cwd, setCwd] = useState(recent[0]?.cwd ?? "~");
  const [name, setName] = useState("");
  const agent = agents.find(({ id }) => id === agentId);
  const wanted = { agent: agentId, cwd: cwd === "~" ? undefined : cwd, name: name.trim() };
  const blocked = start.busy || Boolean(agent?.problem);

  return (
    <section aria-label="Agent and folder">
      <h2 class="caption">{recent.length ? "Or choose" : "Choose"}</h2>
      <form class="card stack padded" onSubmit={(event) => start.onSubmit(event, wanted)}>
        <Choice legend="Agent" value={agentId} options={agents.map((a) => [a.id, a.name])} onChoose={setAgentId} />
        <Problem text={agent?.problem ?? ""} />
        <div class="field">
          Folder
          <button
            type="button"
            class="item folder-button"
            aria-label={`Folder: ${shortPath(cwd)}`}
            onClick={() => openSheet("Choose a folder", <FolderPicker start={cwd} onChoose={setCwd} />)}
          >
            <Icon of={Folder} />
            <span class="clip">{shortPath(cwd)}</span>
            <b class="accent">Change</b>
          </button>
        </div>
        <label class="field">
          Name (optional)
          <input type="text" maxLength={MaxNameRunes} value={name} onInput={(e) => setName(e.currentTarget.value)} />
        </label>
        <Problem text={start.error} />
        <button type="submit" class="button primary" disabled={blocked}>
          Start {agent?.name}
        </button>
        {agent?.picker && (
          <button
            type="button"
            class="button quiet"
            disabled={blocked}
            onClick={() => start.run({ ...wanted, pick: true })}
          >
            Continue an earlier conversation
          </button>
        )}
      </form>
    </section>
  );
}

export function NewSessionPage() {
  const { value: choices, error, retry } = useLoaded(() => request<Choices>("GET", "/choices"));
  return (
    <Page title="New session">
      <TextBox
        aria-label="First prompt (optional)"
        placeholder="First prompt (optional)"
        rows={2}
        value={draftFor(firstPromptKey).text}
        onText={(text) => setDraftText(firstPromptKey, text)}
      />
      <Problem text={error} retry={retry} />
      {!choices && !error && <Loading />}
      {choices && choices.recent.length > 0 && <RecentPairs {...choices} />}
      {choices && <Custom {...choices} />}
    </Page>
  );
}
