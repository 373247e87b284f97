import type { RoomMode } from "../api/types";
import { Choice } from "../ui/fields";

export const modeNames: Record<RoomMode, string> = { serial: "Serial", parallel: "Parallel", claim: "Claim" };

const meanings: Record<RoomMode, string> = {
  serial: "One member at a time. Each sees what the ones before it said.",
  parallel: "Everyone works at once. Give them worktrees if they edit files.",
  claim: "The first member to claim a request does it, and the others review.",
};

export function ModeChoice({ mode, onChoose }: { mode: RoomMode; onChoose: (mode: RoomMode) => void }) {
  const options = Object.entries(modeNames) as [RoomMode, string][];
  return (
    <>
      <Choice legend="Mode" value={mode} options={options} onChoose={onChoose} />
      <p class="hint">{meanings[mode]}</p>
    </>
  );
}
