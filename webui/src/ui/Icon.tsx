import type { IconNode } from "lucide";
import { type ButtonHTMLAttributes, h } from "preact";

export function Icon({ of, class: extra = "" }: { of: IconNode; class?: string }) {
  return (
    <svg class={`icon ${extra}`} viewBox="0 0 24 24" aria-hidden="true">
      {of.map(([tag, attributes]) => h(tag, attributes))}
    </svg>
  );
}

type IconButtonProps = Omit<ButtonHTMLAttributes, "class"> & { icon: IconNode; label: string; class?: string };

export function IconButton({ icon, label, class: extra = "", ...rest }: IconButtonProps) {
  return (
    <button type="button" class={`icon-button ${extra}`} aria-label={label} title={label} {...rest}>
      <Icon of={icon} />
    </button>
  );
}

/** For onMouseDown, which a tap also causes: leaves the focus, and so the keyboard, where it is. */
export const keepFocus = (event: Event) => event.preventDefault();
