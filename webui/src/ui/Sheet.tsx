import { signal } from "@preact/signals";
import { X } from "lucide";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Problem } from "./Empty";
import { IconButton } from "./Icon";
import { useAction } from "./useAction";

interface Content {
  title: string;
  body: ComponentChildren;
}

const current = signal<Content | null>(null);

/** Shows a dialog, in place of any that is open. It outlives the row or message that opened it. */
export function openSheet(title: string, body: ComponentChildren): void {
  current.value = { title, body };
}

export function closeSheet(): void {
  current.value = null;
}

function Sheet({ title, body }: Content) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    // Closing, rather than only removing it, gives the focus back to its opener.
    return () => element?.close();
  }, []);
  useLayoutEffect(() => {
    (dialog.current?.querySelector<HTMLElement>("[autofocus]") ?? dialog.current)?.focus();
  }, [body]);

  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: this is a click on the backdrop, and Escape does the same
    <dialog
      ref={dialog}
      class="sheet"
      tabIndex={-1}
      aria-labelledby="sheet-title"
      onCancel={closeSheet}
      onClick={(event) => event.target === dialog.current && closeSheet()}
    >
      <header>
        <h2 id="sheet-title">{title}</h2>
        <IconButton icon={X} label="Close" onClick={closeSheet} />
      </header>
      <div class="sheet-body">{body}</div>
    </dialog>
  );
}

export const SheetHost = () => current.value && <Sheet {...current.value} />;

interface FormProps {
  verb: string;
  danger?: boolean;
  submit: () => Promise<unknown>;
  children: ComponentChildren;
}

/** The body of a sheet that does one thing. It stays open, with what was typed, if that fails. */
export function SheetForm({ verb, danger, submit, children }: FormProps) {
  const action = useAction(() => submit().then(closeSheet));
  return (
    <form class="stack" onSubmit={action.onSubmit}>
      {children}
      <Problem text={action.error} />
      <div class="actions">
        <button type="button" class="button" onClick={closeSheet}>
          Cancel
        </button>
        <button type="submit" class={`button ${danger ? "danger" : "primary"}`} aria-disabled={action.busy}>
          {verb}
        </button>
      </div>
    </form>
  );
}
