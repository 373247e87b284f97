import { computed, signal } from "@preact/signals";
import type { AnchorHTMLAttributes } from "preact";
import type { View } from "./preferences";

export const path = signal(location.pathname);

addEventListener("popstate", () => {
  path.value = location.pathname;
});

/** The session that the URL names, as /s/ID, /s/ID/chat or /s/ID/terminal. */
export const routedSession = computed(() => {
  const [, id, view] = /^\/s\/([\w-]+)(?:\/(chat|terminal))?\/?$/.exec(path.value) ?? [];
  return id ? { id, view: view as View | undefined } : null;
});

export const sessionURL = (id: string, view?: View) => (view ? `/s/${id}/${view}` : `/s/${id}`);

export function navigate(to: string): void {
  if (to === path.peek()) return;
  history.pushState({ cameFrom: path.peek() }, "", to);
  path.value = to;
}

export function redirect(to: string): void {
  history.replaceState(history.state, "", to);
  path.value = to;
}

/** Goes back if the deck is what came before, so that the phone's own Back doesn't retrace every visit. */
export function returnToDeck(): void {
  if (history.state?.cameFrom === "/") history.back();
  else redirect("/");
}

type LinkProps = Omit<AnchorHTMLAttributes<HTMLAnchorElement>, "href" | "role"> & {
  to: string;
  go?: (to: string) => void;
};

export function Link({ to, go = navigate, ...rest }: LinkProps) {
  function onClick(event: MouseEvent) {
    if (event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    go(to);
  }
  return <a {...rest} href={to} onClick={onClick} />;
}
