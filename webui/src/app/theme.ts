import { effect, signal } from "@preact/signals";
import { prefersDark } from "./device";
import { theme } from "./preferences";

/** Changes only after the page has its new colours, so that whoever follows it can read them. */
export const appliedTheme = signal<"light" | "dark">("light");

export const cssVariable = (name: string) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();

export function applyTheme(): void {
  effect(() => {
    const system = prefersDark.value ? "dark" : "light";
    const chosen = theme.value === "system" ? system : theme.value;
    document.documentElement.dataset.theme = chosen;
    document.querySelector("meta[name=theme-color]")?.setAttribute("content", cssVariable("--page"));
    appliedTheme.value = chosen;
  });
}
