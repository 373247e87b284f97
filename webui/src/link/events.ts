import { effect, untracked } from "@preact/signals";
import { loginKey } from "../api/client";
import type { Event, EventRequest } from "../api/types";
import { checkLogin, gate } from "../login/state";
import { LiveSocket } from "./socket";

const listeners = new Set<(event: Event) => void>();

/** The events socket. Its state is what the app means by being online. */
export const link = new LiveSocket({
  path: () => "/events",
  onMessage(data) {
    const event: Event = JSON.parse(data as string);
    for (const listener of listeners) listener(event);
  },
  // A script can't see why a handshake failed, and an ended login looks the same as a dead link.
  onFailure: () => void checkLogin(),
});

export function onEvent(listener: (event: Event) => void): void {
  listeners.add(listener);
}

export const tellDaemon = (message: EventRequest) => link.send(JSON.stringify(message));

export function streamEvents(): void {
  effect(() => {
    if (gate.value !== "open" || !loginKey.value) return;
    untracked(() => link.start());
    return () => link.stop();
  });
}
