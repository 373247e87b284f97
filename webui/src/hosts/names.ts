import { computed, effect, signal } from "@preact/signals";
import { request } from "../api/client";
import { type Choices, type Host, LocalHost } from "../api/types";
import { sessions } from "../deck/sessions";
import { revisionOf } from "../link/changes";

const hosts = signal<Host[]>([]);

/** The name from hosts.json, or the id until that is known. Empty for this computer. */
export const hostName = (id: string) =>
  id === LocalHost ? "" : (hosts.value.find((host) => host.id === id)?.name ?? id);

export async function loadChoices(): Promise<Choices> {
  const choices = await request<Choices>("GET", "/choices");
  hosts.value = choices.hosts;
  return choices;
}

// A deck with no remote session needs no names, and is spared the request.
const wanted = computed(() => sessions.value?.some(({ host }) => host !== LocalHost) && revisionOf("/choices"));
effect(() => {
  if (wanted.value) loadChoices().catch(() => {});
});
