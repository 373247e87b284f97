import { computed, signal } from "@preact/signals";
import { request } from "../api/client";
import type { Choices } from "../api/types";
import { sessions } from "./sessions";

/** By id. They are asked for only once a session is on another host. */
export const hostNames = signal(new Map<string, string>());

const hostsInUse = computed(() =>
  [...new Set(sessions.value?.map(({ host }) => host))]
    .filter((host) => host !== "local")
    .sort()
    .join(),
);

hostsInUse.subscribe(async (inUse) => {
  const choices = inUse && (await request<Choices>("GET", "/choices").catch(() => null));
  if (choices) hostNames.value = new Map(choices.hosts.map(({ id, name }) => [id, name]));
});
