import { ChevronLeft } from "lucide";
import type { ComponentChildren } from "preact";
import { Link } from "../app/router";
import { Icon } from "../ui/Icon";
import { returnTo } from "./places";

export const Up = ({ to }: { to: string }) => (
  <Link to={to} go={returnTo} class="icon-button back" aria-label="Back">
    <Icon of={ChevronLeft} />
  </Link>
);

export function Frame({ title, above, children }: { title: string; above: string; children: ComponentChildren }) {
  return (
    <>
      <header class="bar">
        <Up to={above} />
        <h1 class="clip">{title}</h1>
      </header>
      <div class="scroll">
        <div class="page">{children}</div>
      </div>
    </>
  );
}
