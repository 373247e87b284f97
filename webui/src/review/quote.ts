import type { DiffLine } from "../api/types";
import { reveal } from "./words";

export const signOf = ({ kind }: DiffLine) => (kind === "added" ? "+" : kind === "removed" ? "-" : " ");

export const isCode = ({ kind }: DiffLine) => kind !== "hunk" && kind !== "note";

/** The lines' numbers in the file as it is now, or as it was if all of them are gone. */
export function placeOf(lines: DiffLine[]): string {
  const now = lines.flatMap((line) => line.new ?? []);
  const numbers = now.length ? now : lines.flatMap((line) => line.old ?? []);
  const range = numbers.length > 1 ? `lines ${numbers[0]}–${numbers.at(-1)}` : `line ${numbers[0]}`;
  return now.length ? range : `removed ${range}`;
}

/** It starts with a word of ours, so that no file's name can make the message a command. */
export function quote(path: string, lines: DiffLine[], comment: string): string {
  const isDiff = lines.some(({ kind }) => kind !== "context");
  const code = lines.map((line) => (isDiff && isCode(line) ? signOf(line) : "") + reveal(line.text)).join("\n");
  const fence = "`".repeat((code.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2) + 1);
  return `In ${reveal(path)}, ${placeOf(lines)}:\n${fence}${isDiff ? "diff" : ""}\n${code}\n${fence}\n${comment}`;
}
