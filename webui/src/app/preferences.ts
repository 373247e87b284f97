import { stored } from "./stored";

export type Theme = "system" | "light" | "dark";
export type View = "chat" | "terminal";

export const theme = stored<Theme>("theme", "system");
/** What a session opens in until this device has chosen for it. */
export const defaultView = stored<View>("defaultView", "chat");
export const viewBySession = stored<Record<string, View>>("views", {});
/** Null until the owner has answered either way. */
export const wantsPush = stored<boolean | null>("push", null);
export const pushDetails = stored("pushDetails", false);

export const fontSizes = { smallest: 8, largest: 24 };
export const terminalFontSize = stored("terminalFontSize", 13);

export function changeTerminalFont(by: number): void {
  terminalFontSize.update((size) => Math.min(fontSizes.largest, Math.max(fontSizes.smallest, size + by)));
}
