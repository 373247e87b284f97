// A phone types into a real textarea, where its keyboard can compose, and sends the text whole.
import { ArrowDown, ArrowLeft, ArrowRight, ArrowUp, CornerDownLeft, Delete, type IconNode } from "lucide";
import type { RefObject } from "preact";
import { useState } from "preact/hooks";
import { isPlainEnter } from "../app/device";
import { changeDraft, draftFor, setDraftText, terminalDraftKey } from "../compose/drafts";
import { sessionWithId } from "../deck/sessions";
import { link } from "../link/events";
import { endComposition, TextBox } from "../ui/fields";
import { Icon, IconButton, keepFocus } from "../ui/Icon";
import { toast } from "../ui/toast";
import type { TerminalController } from "./controller";

/** Agents take an Enter that follows text more closely than this for part of a paste. */
const enterAfterMs = 160;

const controlCode = (char: string) =>
  /^[a-z@[\\\]^_ ]$/i.test(char) ? String.fromCharCode(char.charCodeAt(0) & 31) : "";

interface KeyProps {
  label: string;
  face?: IconNode | string;
  pressed?: boolean;
  press: () => void;
}

function Key({ label, face = label, pressed, press }: KeyProps) {
  return (
    <button type="button" aria-label={label} aria-pressed={pressed} onMouseDown={keepFocus} onClick={press}>
      {typeof face === "string" ? face : <Icon of={face} />}
    </button>
  );
}

interface Props {
  id: string;
  controller: TerminalController;
  box: RefObject<HTMLTextAreaElement | null>;
}

/** True unless the keys are known not to meet a menu. An agent that works can open one at any moment. */
function mayMeetMenu(id: string, controller: TerminalController): boolean {
  const session = sessionWithId(id);
  if (controller.stream.pane.value.behind) return false;
  return !session || !link.online.value || Boolean(session.prompt) || (session.chat && session.state !== "idle");
}

export function TouchInput({ id, controller, box }: Props) {
  const [control, setControl] = useState(false);
  const draftKey = terminalDraftKey(id);
  const { text } = draftFor(draftKey);
  const online = controller.stream.socket.online.value;
  const key = (keys: string) => () => controller.type(keys);
  const arrow = (direction: "A" | "B" | "C" | "D") => () => controller.type(controller.arrow(direction));

  /** Types what is in the box, and then `last`. */
  function sendWith(last: string) {
    if (!online) return;
    if (!text) return controller.type(last);
    // On a menu, a sentence's letters are shortcuts and its Enter approves. So it goes as a paste, and alone.
    const careful = mayMeetMenu(id, controller);
    if (text.includes("\n") || (careful && text.length > 1)) controller.paste(text);
    else controller.type(text);
    if (!careful) setTimeout(() => mayMeetMenu(id, controller) || controller.stream.type(last), enterAfterMs);
    endComposition(box.current);
    setDraftText(draftKey, "");
    controller.stream.ifLost(() => {
      changeDraft(draftKey, (draft) => ({ ...draft, text: text + draft.text }));
      toast("The connection dropped, so your text may not have arrived. It is back in the box.");
    });
  }

  function onText(typed: string) {
    const code = control && typed.length === text.length + 1 && controlCode(typed.slice(-1));
    setControl(false);
    if (!code) return setDraftText(draftKey, typed);
    controller.type(code);
    endComposition(box.current);
    if (box.current) box.current.value = text;
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "Backspace" && !text) controller.type("\x7f");
    if (!isPlainEnter(event)) return;
    event.preventDefault();
    sendWith("\r");
  }

  function toggleControl() {
    setControl(!control);
    box.current?.focus();
  }

  return (
    <div class="composer touch-input">
      <div class="key-bar" role="toolbar" aria-label="Keys">
        <Key label="Esc" press={key("\x1b")} />
        <Key label="Tab" press={() => sendWith("\t")} />
        <Key label="Ctrl" pressed={control} press={toggleControl} />
        <Key label="Left" face={ArrowLeft} press={arrow("D")} />
        <Key label="Up" face={ArrowUp} press={arrow("A")} />
        <Key label="Down" face={ArrowDown} press={arrow("B")} />
        <Key label="Right" face={ArrowRight} press={arrow("C")} />
        <Key label="Enter" face={CornerDownLeft} press={() => sendWith("\r")} />
        <Key label="Ctrl+C" face="^C" press={key("\x03")} />
        <Key label="Backspace" face={Delete} press={key("\x7f")} />
        <Key label="Shift+Tab" face="⇧Tab" press={key("\x1b[Z")} />
        <Key label="Page up" face="PgUp" press={key("\x1b[5~")} />
        <Key label="Page down" face="PgDn" press={key("\x1b[6~")} />
      </div>
      <div class="input-row">
        <TextBox
          ref={box}
          aria-label="Type into the terminal"
          placeholder={control ? "Ctrl and a letter" : "Type here"}
          autocapitalize="none"
          autocorrect="off"
          autocomplete="off"
          spellcheck={false}
          enterkeyhint="send"
          value={text}
          onText={onText}
          onKeyDown={onKeyDown}
        />
        <IconButton
          class="send"
          icon={ArrowUp}
          label={mayMeetMenu(id, controller) ? "Send without Enter" : "Send"}
          aria-disabled={!online || !text}
          onMouseDown={keepFocus}
          onClick={() => text && sendWith("\r")}
        />
      </div>
    </div>
  );
}
