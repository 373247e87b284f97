import type { Choices, Preset } from "../api/types";
import { hostName } from "../hosts/names";
import { agentName, folderOf, lastPart, pathOn } from "../start/target";

/** The inside of a preset's row. */
export function PresetLabel({ choices, preset, note }: { choices: Choices; preset: Preset; note?: string }) {
  const folder = lastPart(pathOn(preset.host, folderOf(choices, preset)));
  return (
    <>
      <i class="swatch" data-color={preset.color} />
      <span>
        <b class="clip">{preset.name}</b>
        <small class="clip">
          {[agentName(choices, preset), hostName(preset.host), folder].filter(Boolean).join(" · ")}
        </small>
        {note && <small>{note}</small>}
        {preset.problem && <small class="failed">{preset.problem}</small>}
      </span>
    </>
  );
}
