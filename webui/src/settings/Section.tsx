import type { ComponentChildren } from "preact";

export function Section({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <section aria-label={title}>
      <h2 class="caption">{title}</h2>
      <div class="card stack padded">{children}</div>
    </section>
  );
}
