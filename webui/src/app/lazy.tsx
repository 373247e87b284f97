import { signal } from "@preact/signals";
import { CloudOff } from "lucide";
import type { ComponentType } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { Empty, Loading } from "../ui/Empty";

/** A component whose code is fetched when it is first shown. */
export function lazy<Props extends object>(load: () => Promise<ComponentType<Props>>) {
  const loaded = signal<ComponentType<Props> | null>(null);
  const failed = signal(false);

  const preload = () =>
    load().then(
      (component) => {
        loaded.value = component;
      },
      () => {
        failed.value = true;
      },
    );

  function Lazy(props: Props) {
    useLayoutEffect(() => void preload(), []);
    if (loaded.value) return <loaded.value {...props} />;
    if (!failed.value) return <Loading />;
    // Browsers remember a failed import, and after an upgrade its file is gone, so only a reload helps.
    return (
      <Empty icon={CloudOff} title="This part of the app didn't load">
        <p>The connection dropped, or Agent Deck has been updated. Your drafts are safe.</p>
        <button type="button" class="button primary" onClick={() => location.reload()}>
          Reload
        </button>
      </Empty>
    );
  }
  return Object.assign(Lazy, { preload });
}
