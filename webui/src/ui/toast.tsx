import { signal } from "@preact/signals";
import { X } from "lucide";
import { messageOf } from "../api/client";
import { IconButton } from "./Icon";

interface Toast {
  text: string;
  action?: { label: string; run: () => void };
}

const current = signal<Toast | null>(null);
let timer: number | undefined;

function dismiss() {
  current.value = null;
}

/** Says something in passing. One with an action stays until it is dismissed. */
export function toast(text: string, action?: Toast["action"]): void {
  clearTimeout(timer);
  current.value = { text, action };
  if (!action) timer = window.setTimeout(dismiss, 2000 + text.length * 60);
}

export const toastFailure = (error: unknown) => toast(messageOf(error));

export function Toasts() {
  const shown = current.value;
  return (
    <div class="toasts" role="status">
      {shown && (
        <div class="toast">
          <span>{shown.text}</span>
          {shown.action && (
            <button type="button" class="button" onClick={shown.action.run}>
              {shown.action.label}
            </button>
          )}
          <IconButton icon={X} label="Dismiss" onClick={dismiss} />
        </div>
      )}
    </div>
  );
}
