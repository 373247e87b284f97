import { type IconNode, LoaderCircle } from "lucide";
import type { ComponentChildren } from "preact";
import { Icon } from "./Icon";

export function Empty({ icon, title, children }: { icon: IconNode; title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <Icon of={icon} />
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export const Spinner = () => <Icon of={LoaderCircle} class="spin" />;

export function Loading() {
  return (
    <div class="empty loading" role="status" aria-label="Loading">
      <Spinner />
    </div>
  );
}

export function Problem({ text, retry }: { text: string; retry?: () => void }) {
  if (!text) return null;
  return (
    <div class="problem" role="alert">
      <p>{text}</p>
      {retry && (
        <button type="button" class="button" onClick={retry}>
          Try again
        </button>
      )}
    </div>
  );
}
