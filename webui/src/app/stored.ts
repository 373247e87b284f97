import { type ReadonlySignal, signal } from "@preact/signals";

export interface Stored<T> extends Pick<ReadonlySignal<T>, "value" | "peek" | "subscribe"> {
  set(value: T): void;
  /** Starts from what is in storage now, so that two tabs don't undo each other's changes. */
  update(change: (current: T) => T): void;
}

/** A signal that is kept on this device and shared by its tabs. Where storage fails, it lasts as long as the page. */
export function stored<T>(name: string, initial: T): Stored<T> {
  const key = `agentdeck.${name}`;
  const state = signal(initial);
  let lastRead: string | null = null;

  function refresh() {
    try {
      const text = localStorage.getItem(key);
      if (text === lastRead) return;
      lastRead = text;
      state.value = text === null ? initial : JSON.parse(text);
    } catch (error) {
      console.warn(`Could not read ${key}`, error);
    }
  }

  function set(value: T) {
    try {
      const text = JSON.stringify(value);
      localStorage.setItem(key, text);
      lastRead = text;
    } catch (error) {
      console.warn(`Could not store ${key}`, error);
    }
    state.value = value;
  }

  refresh();
  addEventListener("storage", (event) => (event.key ?? key) === key && refresh());
  return {
    get value() {
      return state.value;
    },
    peek: () => state.peek(),
    subscribe: (listener) => state.subscribe(listener),
    set,
    update(change) {
      refresh();
      set(change(state.peek()));
    },
  };
}

export function without<T>(record: Record<string, T>, drop: (key: string) => boolean): Record<string, T> {
  return Object.fromEntries(Object.entries(record).filter(([key]) => !drop(key)));
}
