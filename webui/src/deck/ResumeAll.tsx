import { RotateCw } from "lucide";
import { useEffect, useState } from "preact/hooks";
import { request } from "../api/client";
import type { Resumed, Session } from "../api/types";
import { stored } from "../app/stored";
import { Problem } from "../ui/Empty";
import { Icon } from "../ui/Icon";
import { useAction } from "../ui/useAction";

/** The sessions that the owner last said "Not now" about. */
const declined = stored<string[]>("resumeDeclined", []);

/** Offers to bring back what a reboot ended. */
export function ResumeAll({ all }: { all: Session[] }) {
  const [outcomes, setOutcomes] = useState<Resumed[]>([]);
  const resume = useAction(() => request<Resumed[]>("POST", "/resume").then(setOutcomes));
  const ids = all.filter(({ exit }) => exit?.interrupted).map(({ id }) => id);
  // One that has run since must be offered again after the next reboot.
  const stillDeclined = declined.value.filter((id) => ids.includes(id));
  useEffect(() => {
    if (stillDeclined.length < declined.value.length) declined.set(stillDeclined);
  }, [stillDeclined.length]);
  if (stillDeclined.length === ids.length) return null;
  return (
    <div class="notice">
      <Icon of={RotateCw} />
      <div>
        <strong>{ids.length === 1 ? "1 session was" : `${ids.length} sessions were`} interrupted</strong>
        <p>The computer restarted, or tmux ended. Each can go on where it was.</p>
        {outcomes.map(({ session: { id, name }, problem }) => (
          <Problem key={id} text={problem && ids.includes(id) ? `${name}: ${problem}` : ""} />
        ))}
        <Problem text={resume.error} />
        <div class="notice-actions">
          <button type="button" class="button primary" aria-disabled={resume.busy} onClick={() => resume.run()}>
            {resume.busy ? "Resuming…" : "Resume all"}
          </button>
          <button type="button" class="button" onClick={() => declined.set(ids)}>
            Not now
          </button>
        </div>
      </div>
    </div>
  );
}
