import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { CopyButton } from "../ui/Copy";

const longestHighlighted = 20_000;

const highlighter = signal<typeof import("./highlight") | null>(null);

async function loadHighlighter() {
  // Without it, code is only less colourful.
  highlighter.value ??= await import("./highlight").catch(() => null);
}

/** Wide content scrolls inside this, and not the whole chat. */
export function Sideways({ children }: { children: ComponentChildren }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: Safari lets the keyboard scroll only what can take the focus
    <div class="sideways" tabIndex={0}>
      {children}
    </div>
  );
}

export function CodeBlock({ code, language }: { code: string; language: string }) {
  const wanted = language !== "" && code.length <= longestHighlighted;
  const highlight = wanted ? highlighter.value?.highlight : undefined;
  useEffect(() => void (wanted && loadHighlighter()), [wanted]);
  const content = useMemo(() => highlight?.(code, language) ?? code, [highlight, code, language]);
  return (
    <div class="code-block">
      <div class="code-head">
        <span class="clip">{language}</span>
        <CopyButton text={code} label="Copy code" />
      </div>
      <Sideways>
        <pre>{content}</pre>
      </Sideways>
    </div>
  );
}
