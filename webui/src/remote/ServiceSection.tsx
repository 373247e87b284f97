import { hasCode, request } from "../api/client";
import { status } from "../deck/sessions";
import { Section } from "../settings/Section";
import { openSheet, SheetForm } from "../ui/Sheet";
import { toast } from "../ui/toast";

/** Covers the service manager's pause, the login shell and a slow relay. */
const patienceMs = 120_000;
const notBack = "It hasn't come back. On the computer, run agentdeck doctor.";

async function restart() {
  const before = status.peek()?.pid;
  // The tunnel stops first, so the reply may be lost though the restart goes ahead.
  await request("POST", "/service/restart").catch((error) => hasCode(error, "unreachable") || Promise.reject(error));
  let timer: number | undefined;
  let unsubscribe = () => {};
  await new Promise<void>((resolve, reject) => {
    timer = window.setTimeout(reject, patienceMs, new Error(notBack));
    unsubscribe = status.subscribe((now) => now?.pid !== before && resolve());
  }).finally(() => {
    clearTimeout(timer);
    unsubscribe();
  });
  toast("Agent Deck has restarted.");
}

function confirmRestart() {
  openSheet(
    "Restart Agent Deck?",
    <SheetForm verb="Restart" submit={restart}>
      <p>Your agents keep running. This page reconnects by itself, usually within half a minute.</p>
    </SheetForm>,
  );
}

export function ServiceSection() {
  if (!status.value?.service) return null;
  return (
    <Section title="Service">
      <button type="button" class="button" onClick={confirmRestart}>
        Restart Agent Deck
      </button>
    </Section>
  );
}
