import type { Choices, Preset } from "../api/types";
import { agentName, placeOf } from "../start/target";

/** The inside of a preset's row. */
export function PresetLabel({ choices, preset, note }: { choices: Choices; preset: Preset; note?: string }) {
  return (
    <>
      <i class="swatch" data-color={preset.color} />
      <span>
        <b class="clip">{preset.name}</b>
        <small class="clip">
          {agentName(choices, preset)} · {placeOf(choices, preset)}
        </small>
        {note && <small>{note}</small>}
        {preset.problem && <small class="failed">{preset.problem}</small>}
      </span>
    </>
  );
}
