import type { ComponentChildren } from "preact";

/** A section of the settings whose rows run from edge to edge. */
export function ListSection({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <section aria-label={title}>
      <h2 class="caption">{title}</h2>
      <div class="card">{children}</div>
    </section>
  );
}

export const when = (time: string) =>
  new Date(time).toLocaleString(undefined, { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });
