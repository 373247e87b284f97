import type { RoomMember } from "../api/types";

/** Decomposed, so that a Korean syllable matches while it is still being put together. */
const fold = (text: string) => text.normalize("NFKD").toLowerCase();

/** The start of a mention that ends at the caret. An @ inside an address is none. */
const openMention = /(?<![\w.%+\-/\\])[@＠]([^@＠\n]{0,32})$/u;

export interface Completion {
  /** Where the @ is. */
  start: number;
  names: string[];
}

export function complete(beforeCaret: string, members: RoomMember[]): Completion | null {
  const match = openMention.exec(beforeCaret.slice(-100));
  if (!match) return null;
  const typed = fold(match[1] ?? "");
  const offered = [...members.map(({ name }) => name), ...(members.length > 1 ? ["all"] : [])];
  const names = offered.filter((name) => fold(name).startsWith(typed)).sort((a, b) => rank(a) - rank(b));
  function rank(name: string) {
    return fold(name) === typed ? 0 : 1;
  }
  return names.length ? { start: beforeCaret.length - match[0].length, names } : null;
}
