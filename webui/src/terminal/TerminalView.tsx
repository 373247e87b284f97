import { ArrowDown } from "lucide";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { isTouch } from "../app/device";
import { useFocusWhenChosen } from "../session/useFocusWhenChosen";
import { IconButton, keepFocus } from "../ui/Icon";
import { TerminalController } from "./controller";
import { Toolbar } from "./Toolbar";
import { TouchInput } from "./TouchInput";

export function TerminalView({ id }: { id: string }) {
  const controller = useMemo(() => new TerminalController(id), [id]);
  const host = useRef<HTMLElement>(null);
  const box = useRef<HTMLTextAreaElement>(null);
  const online = controller.stream.socket.online.value;

  useLayoutEffect(() => {
    const leave = () => host.current?.closest(".pane")?.querySelector("button")?.focus();
    return host.current ? controller.open(host.current, leave) : undefined;
  }, [controller]);
  useFocusWhenChosen(id, () => controller.terminal.focus());

  return (
    <div class="terminal-view">
      <Toolbar controller={controller} />
      <div class="terminal-frame">
        {/* biome-ignore lint/a11y/useKeyWithClickEvents: a tap raises the phone's keyboard, which a keyboard doesn't need */}
        <section
          ref={host}
          class="terminal-host"
          aria-label="Terminal. F6 leaves it."
          aria-busy={!online}
          onClick={() => box.current?.focus()}
        />
        {!online && (
          <p class="terminal-offline" role="status">
            Connecting… Keys are not sent.
          </p>
        )}
        {controller.scrolledUp.value && (
          <IconButton
            class="jump"
            icon={ArrowDown}
            label="Go to the end"
            onMouseDown={keepFocus}
            onClick={() => controller.toEnd()}
          />
        )}
      </div>
      {isTouch.value && <TouchInput id={id} controller={controller} box={box} />}
    </div>
  );
}
