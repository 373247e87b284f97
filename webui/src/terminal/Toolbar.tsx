import { ClipboardPaste, TextSelect } from "lucide";
import { useEffect, useRef, useState } from "preact/hooks";
import { changeTerminalFont, fontSizes, terminalFontSize } from "../app/preferences";
import { copyText } from "../ui/Copy";
import { IconButton, keepFocus } from "../ui/Icon";
import { closeSheet, openSheet } from "../ui/Sheet";
import { toast } from "../ui/toast";
import type { TerminalController } from "./controller";
import { recentText } from "./emulator";

const selectableLines = 300;

/** On a phone a drag scrolls the terminal, so selecting happens on a plain copy of it. */
function Selectable({ controller: { terminal, stream } }: { controller: TerminalController }) {
  const box = useRef<HTMLElement>(null);
  const [text, setText] = useState(() => recentText(terminal, selectableLines));
  useEffect(() => box.current?.scrollTo(0, box.current.scrollHeight), [text]);
  useEffect(() => {
    // It follows the terminal, whose scrollback is being fetched, until it is touched.
    const following = terminal.onWriteParsed(() => setText(recentText(terminal, selectableLines)));
    box.current?.addEventListener("pointerdown", () => following.dispose());
    stream.refreshScrollback();
    return () => following.dispose();
  }, [terminal, stream]);
  return (
    <div class="stack">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <section ref={box} class="last-output" aria-label="Terminal text" tabIndex={0}>
        <pre>{text}</pre>
      </section>
      <button type="button" class="button" onClick={async () => (await copyText(text)) && closeSheet()}>
        Copy all
      </button>
    </div>
  );
}

function WindowTabs({ controller: { stream } }: { controller: TerminalController }) {
  const windows = stream.pane.value.windows ?? [];
  if (windows.length < 2) return <div class="windows" />;
  return (
    <div class="windows" role="tablist" aria-label="tmux windows">
      {windows.map(({ index, name, active }) => (
        <button
          key={index}
          type="button"
          class="button quiet"
          role="tab"
          aria-selected={active}
          onMouseDown={keepFocus}
          onClick={() => stream.request({ type: "window", index })}
        >
          {index}: {name}
        </button>
      ))}
    </div>
  );
}

function FontButton({ label, by, limit }: { label: string; by: number; limit: number }) {
  return (
    <button
      type="button"
      class="icon-button"
      aria-label={label}
      title={label}
      aria-disabled={terminalFontSize.value === limit}
      onMouseDown={keepFocus}
      onClick={() => changeTerminalFont(by)}
    >
      {by < 0 ? "A−" : "A+"}
    </button>
  );
}

export function Toolbar({ controller }: { controller: TerminalController }) {
  async function paste() {
    try {
      controller.paste(await navigator.clipboard.readText());
    } catch {
      toast("The browser refused the clipboard. Paste with the keyboard instead.");
    }
  }
  const select = () => openSheet("Select text", <Selectable controller={controller} />);
  return (
    <div class="terminal-tools">
      <WindowTabs controller={controller} />
      <IconButton icon={TextSelect} label="Select text" onClick={select} />
      <IconButton icon={ClipboardPaste} label="Paste" onMouseDown={keepFocus} onClick={paste} />
      <FontButton label="Smaller text" by={-1} limit={fontSizes.smallest} />
      <FontButton label="Larger text" by={1} limit={fontSizes.largest} />
    </div>
  );
}
