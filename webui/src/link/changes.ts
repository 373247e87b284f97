import { signal } from "@preact/signals";
import { onEvent } from "./events";

const counts = signal<Record<string, number>>({});
const connections = signal(0);

onEvent(({ type, id }) => {
  if (type === "hello") connections.value++;
  if (type === "changed" && id) counts.value = { ...counts.value, [id]: (counts.value[id] ?? 0) + 1 };
});

/** A number that grows whenever a GET of `path` may give something new, as it may after a dropped link. */
export const revisionOf = (path: string) => connections.value + (counts.value[path] ?? 0);
