import { useSignal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../api/client";

/** Runs `work` for a button or form: one at a time, keeping its failure to show. */
export function useAction<Args extends unknown[]>(work: (...args: Args) => Promise<unknown>) {
  const busy = useSignal(false);
  const error = useSignal("");

  async function run(...args: Args) {
    if (busy.peek()) return;
    busy.value = true;
    error.value = "";
    try {
      await work(...args);
    } catch (failure) {
      error.value = messageOf(failure);
    } finally {
      busy.value = false;
    }
  }

  function onSubmit(event: Event, ...args: Args) {
    event.preventDefault();
    void run(...args);
  }
  return { run, onSubmit, busy: busy.value, error: error.value };
}

/** Loads something to show, and again when `key` changes. The previous value stays until the next arrives. */
export function useLoaded<T>(load: () => Promise<T>, key: unknown = null) {
  const [state, setState] = useState<{ value?: T; error: string; loading: boolean }>({ error: "", loading: true });
  const [attempt, setAttempt] = useState(0);
  useEffect(() => {
    let wanted = true;
    setState(({ value }) => ({ value, error: "", loading: true }));
    load().then(
      (value) => wanted && setState({ value, error: "", loading: false }),
      (error) => wanted && setState(({ value }) => ({ value, error: messageOf(error), loading: false })),
    );
    return () => {
      wanted = false;
    };
  }, [key, attempt]);
  return { ...state, retry: () => setAttempt(attempt + 1) };
}
