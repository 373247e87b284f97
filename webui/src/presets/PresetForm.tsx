import { useState } from "preact/hooks";
import { request } from "../api/client";
import { type Choices, type Color, MaxNameRunes, type Preset } from "../api/types";
import { redirect } from "../app/router";
import { TargetFields } from "../start/TargetFields";
import { firstTarget } from "../start/target";
import { Problem } from "../ui/Empty";
import { Toggle } from "../ui/fields";
import { openSheet, SheetForm } from "../ui/Sheet";
import { useAction } from "../ui/useAction";
import { takeProposal } from "./presets";

const colors: Color[] = ["gray", "blue", "teal", "green", "purple", "pink"];

function ColorChoice({ value, onChoose }: { value: Color; onChoose: (color: Color) => void }) {
  return (
    <fieldset class="field">
      <legend>Colour</legend>
      <div class="segments">
        {colors.map((color) => (
          <label key={color}>
            <input
              type="radio"
              name="color"
              aria-label={color}
              checked={color === value}
              onChange={() => onChoose(color)}
            />
            <i class="swatch" data-color={color} />
          </label>
        ))}
      </div>
    </fieldset>
  );
}

/** Edits `saved`, or makes a new preset without it. */
export function PresetForm({ choices, saved }: { choices: Choices; saved?: Preset }) {
  const [proposal] = useState(takeProposal);
  const [preset, setPreset] = useState<Preset>(
    saved ?? { id: "", name: "", color: "blue", enabled: true, autoStart: false, ...firstTarget(choices), ...proposal },
  );
  const change = (fields: Partial<Preset>) => setPreset((before) => ({ ...before, ...fields }));

  function leave() {
    if (history.state?.cameFrom === "/presets") history.back();
    else redirect(proposal ? "/new" : "/presets");
  }

  const save = useAction(async () => {
    await request<Preset, Preset>(saved ? "PUT" : "POST", saved ? `/presets/${saved.id}` : "/presets", preset);
    leave();
  });

  const confirmDelete = ({ id, name }: Preset) =>
    openSheet(
      "Delete this preset?",
      <SheetForm verb="Delete" danger submit={() => request("DELETE", `/presets/${id}`).then(leave)}>
        <p>
          This deletes <b>{name}</b>. Sessions that it started go on.
        </p>
      </SheetForm>,
    );

  const { host, agent, cwd } = preset;
  return (
    <form class="card stack padded" onSubmit={save.onSubmit}>
      <Problem text={saved?.problem ?? ""} />
      <label class="field">
        Name
        <input
          type="text"
          required
          maxLength={MaxNameRunes}
          value={preset.name}
          onInput={(event) => change({ name: event.currentTarget.value })}
        />
      </label>
      <ColorChoice value={preset.color} onChoose={(color) => change({ color })} />
      <TargetFields choices={choices} target={{ host, agent, cwd }} onChange={change} />
      <Toggle checked={preset.enabled} onToggle={(enabled) => change({ enabled })}>
        Enabled
        <small>It starts in one tap from New session.</small>
      </Toggle>
      <Toggle checked={preset.autoStart} onToggle={(autoStart) => change({ autoStart })}>
        Start with the daemon
        <small>Unless its last session is still running.</small>
      </Toggle>
      <Problem text={save.error} />
      <div class="actions">
        <button type="button" class="button" onClick={leave}>
          Cancel
        </button>
        <button type="submit" class="button primary" aria-disabled={save.busy}>
          Save
        </button>
      </div>
      {saved && (
        <button type="button" class="button quiet failed" onClick={() => confirmDelete(saved)}>
          Delete this preset
        </button>
      )}
    </form>
  );
}
