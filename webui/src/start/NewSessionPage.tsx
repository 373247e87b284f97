import { Play } from "lucide";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { type Agent, type Choices, MaxNameRunes, type NewSession } from "../api/types";
import { Link, redirect } from "../app/router";
import { clearDraft, draftFor, firstPromptKey, setDraftText } from "../compose/drafts";
import { hostName } from "../hosts/names";
import { PresetLabel } from "../presets/PresetLabel";
import { type Offers, proposePreset, useOffers } from "../presets/presets";
import { Loading, Problem, Spinner } from "../ui/Empty";
import { TextBox } from "../ui/fields";
import { Icon } from "../ui/Icon";
import { Page } from "../ui/Page";
import { useAction } from "../ui/useAction";
import { startPreset, startSession } from "./startSession";
import { TargetFields } from "./TargetFields";
import { agentName, agentOf, firstTarget, lastPart, pathOn } from "./target";

const recentShown = 4;

async function withFirstPrompt(start: (prompt: string) => Promise<unknown>) {
  await start(draftFor(firstPromptKey).text.trim());
  clearDraft(firstPromptKey);
}

/** A shell would run the words, which is not for one tap to decide. They stay a draft. */
const inOneTap = (agent: Agent | undefined, start: (prompt: string) => Promise<unknown>) => () =>
  agent?.chat ? withFirstPrompt(start) : start("");

/** A picker takes no prompt, so that stays a draft. */
const begin = (wanted: NewSession) =>
  wanted.pick ? startSession(wanted) : withFirstPrompt((prompt) => startSession({ ...wanted, prompt }));

interface Shortcut {
  key: string;
  label: ComponentChildren;
  start: () => Promise<unknown>;
}

function Shortcuts({ rows }: { rows: Shortcut[] }) {
  const [tapped, setTapped] = useState("");
  const action = useAction(({ key, start }: Shortcut) => {
    setTapped(key);
    return start();
  });
  return (
    <>
      <div class="card">
        {rows.map((row) => (
          <button key={row.key} type="button" class="item" aria-disabled={action.busy} onClick={() => action.run(row)}>
            {row.label}
            {action.busy && tapped === row.key ? <Spinner /> : <Icon of={Play} class="accent" />}
          </button>
        ))}
      </div>
      <Problem text={action.error} />
    </>
  );
}

function Presets({ choices, presets }: Offers) {
  const rows = presets
    .filter(({ enabled }) => enabled)
    .map((preset) => ({
      key: preset.id,
      label: <PresetLabel choices={choices} preset={preset} />,
      start: inOneTap(agentOf(choices, preset), (prompt) => startPreset(preset.id, prompt)),
    }));
  return (
    <section aria-label="Presets">
      <div class="presets-head">
        <h2 class="caption">Presets</h2>
        <Link to="/presets" go={redirect} class="button quiet">
          Edit presets
        </Link>
      </div>
      {rows.length > 0 && <Shortcuts rows={rows} />}
    </section>
  );
}

function RecentPairs({ choices }: { choices: Choices }) {
  const rows = choices.recent.slice(0, recentShown).map((pair) => ({
    key: `${pair.agent} ${pair.host} ${pair.cwd}`,
    label: (
      <span>
        <span class="clip">
          <b>{agentName(choices, pair)}</b> in {lastPart(pathOn(pair.host, pair.cwd))}
        </span>
        <small class="clip">{[hostName(pair.host), pathOn(pair.host, pair.cwd)].filter(Boolean).join(": ")}</small>
      </span>
    ),
    start: inOneTap(agentOf(choices, pair), (prompt) => startSession({ ...pair, prompt })),
  }));
  return (
    <section aria-label="Recent">
      <h2 class="caption">Start again in one tap</h2>
      <Shortcuts rows={rows} />
    </section>
  );
}

function Custom({ choices }: { choices: Choices }) {
  const start = useAction(begin);
  const [target, setTarget] = useState(() => firstTarget(choices));
  const [name, setName] = useState("");
  const [worktree, setWorktree] = useState(false);
  const agent = agentOf(choices, target);
  const wanted = { ...target, name: name.trim(), worktree };
  const blocked = start.busy || !agent || Boolean(agent.problem);

  return (
    <section aria-label="Agent and folder">
      <h2 class="caption">{choices.recent.length ? "Or choose" : "Choose"}</h2>
      <form class="card stack padded" onSubmit={(event) => start.onSubmit(event, wanted)}>
        <TargetFields choices={choices} target={target} onChange={setTarget} />
        <label class="option">
          <input type="checkbox" checked={worktree} onChange={(event) => setWorktree(event.currentTarget.checked)} />
          Work in its own git worktree
        </label>
        <label class="field">
          Name (optional)
          <input type="text" maxLength={MaxNameRunes} value={name} onInput={(e) => setName(e.currentTarget.value)} />
        </label>
        <Problem text={start.error} />
        <button type="submit" class="button primary" disabled={blocked}>
          {start.busy ? "Starting…" : `Start ${agent?.name ?? ""}`}
        </button>
        {/* An agent lists the conversations of its folder, and a new worktree has none. */}
        {agent?.picker && !worktree && (
          <button
            type="button"
            class="button quiet"
            disabled={blocked}
            onClick={() => start.run({ ...wanted, pick: true })}
          >
            Continue an earlier conversation
          </button>
        )}
        {/* A preset has no worktree, and must not seem to have kept one. */}
        {!worktree && (
          <button type="button" class="button quiet" onClick={() => proposePreset({ ...target, name })}>
            Save as a preset
          </button>
        )}
      </form>
    </section>
  );
}

export function NewSessionPage() {
  const { value: offers, error, retry } = useOffers();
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
      {!offers && !error && <Loading />}
      {offers && offers.presets.length > 0 && <Presets {...offers} />}
      {offers && offers.choices.recent.length > 0 && <RecentPairs choices={offers.choices} />}
      {offers && <Custom choices={offers.choices} />}
    </Page>
  );
}
