import { signal } from "@preact/signals";
import { ChevronDown, ChevronUp, Gauge } from "lucide";
import { useEffect } from "preact/hooks";
import type { Usage } from "../api/types";
import { lazy } from "../app/lazy";
import { age } from "../deck/describe";
import { revisionOf } from "../link/changes";
import { Icon } from "../ui/Icon";
import { check, hasReset, loadLast, usages } from "./usages";

const UsageDetails = lazy(async () => (await import("./UsageDetails")).UsageDetails);

const isOpen = signal(false);
const staleMs = 5 * 60_000;

/** The tightest of an agent's limits. One for only some models, which has them in brackets, doesn't stop the agent. */
function headline({ name, windows }: Usage, now: number): string {
  const binding = windows.filter((window) => !window.name.includes("(") && !hasReset(window, now));
  if (binding.length === 0) return "";
  return `${name.split(" ")[0]} ${Math.min(...binding.map(({ percentLeft }) => percentLeft))}% left`;
}

function summary(all: Usage[], now: number): string {
  const parts = all.map((usage) => headline(usage, now)).filter(Boolean);
  const checkedAt = all[0]?.checkedAt;
  if (parts.length === 0 || !checkedAt) return "Usage limits";
  if (now - Date.parse(checkedAt) > staleMs) parts.push(`${age(checkedAt, now)} ago`);
  return parts.join(" · ");
}

function toggle() {
  isOpen.value = !isOpen.value;
  if (isOpen.value) void check({});
}

export function UsageCard({ now }: { now: number }) {
  useEffect(() => void loadLast(), [revisionOf("/usage")]);
  const isUnasked = usages.value.length === 0 && !isOpen.value;
  return (
    <section class="usage" aria-label="Usage" data-open={isOpen.value}>
      <button type="button" class="item" aria-expanded={isOpen.value} onClick={toggle}>
        <Icon of={Gauge} />
        <span class="clip">{summary(usages.value, now)}</span>
        {isUnasked ? <b class="accent">Check</b> : <Icon of={isOpen.value ? ChevronUp : ChevronDown} />}
      </button>
      {isOpen.value && <UsageDetails now={now} />}
    </section>
  );
}
