export const number = (n: number) => n.toLocaleString("en");

export const count = (n: number, noun: string) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;

export function fileSize(bytes: number): string {
  if (bytes < 1024) return count(bytes, "byte");
  return bytes < 1 << 20 ? `${Math.round(bytes / 1024)} kB` : `${(bytes / (1 << 20)).toFixed(1)} MB`;
}

/** Spells out the characters that can hide code, or show it in another order than it runs in. */
export const reveal = (text: string) =>
  text.replace(
    /[^\P{Cc}\t]|[\u202a-\u202e\u2066-\u2069]/gu,
    (hidden) => `‹U+${hidden.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}›`,
  );
