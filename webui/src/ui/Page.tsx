import { ChevronLeft } from "lucide";
import type { ComponentChildren } from "preact";
import { isDesktop } from "../app/device";
import { Link, returnToDeck } from "../app/router";
import { Icon } from "./Icon";

export function BackLink({ waiting = 0 }: { waiting?: number }) {
  const label = waiting ? `Back to the deck, ${waiting} waiting for you` : "Back to the deck";
  return (
    <Link to="/" go={returnToDeck} class="icon-button back" aria-label={label}>
      <Icon of={ChevronLeft} />
      {waiting > 0 && <span class="count">{waiting}</span>}
    </Link>
  );
}

export function Page({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <>
      <header class="bar">
        {!isDesktop.value && <BackLink />}
        <h1>{title}</h1>
      </header>
      <div class="scroll">
        <div class="page">{children}</div>
      </div>
    </>
  );
}
