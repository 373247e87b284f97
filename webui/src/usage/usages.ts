import { signal } from "@preact/signals";
import { messageOf, request } from "../api/client";
import type { Usage, UsageCheck, UsageWindow } from "../api/types";

/** The agents' last answers. Empty until the owner has pressed Check. */
export const usages = signal<Usage[]>([]);
export const checking = signal(false);
export const checkProblem = signal("");

/** What was left before a reset says nothing about now. */
export const hasReset = ({ resetsAt }: UsageWindow, now: number) => Date.parse(resetsAt ?? "") < now;

/** Asks no agent. If it fails, the card offers Check as before. */
export async function loadLast(): Promise<void> {
  const last = await request<Usage[]>("GET", "/usage").catch(() => []);
  if (last.length > 0) usages.value = last;
}

export async function check(how: UsageCheck): Promise<void> {
  if (checking.peek()) return;
  checking.value = true;
  checkProblem.value = "";
  try {
    usages.value = await request<Usage[], UsageCheck>("POST", "/usage", how);
  } catch (error) {
    checkProblem.value = messageOf(error);
  }
  checking.value = false;
}
