import { ArrowUp, AtSign } from "lucide";
import { useEffect, useRef, useState } from "preact/hooks";
import { MaxRoomMessageBytes, type RoomMember } from "../api/types";
import { belongsToIME, isPlainEnter, isTouch } from "../app/device";
import { clearDraft, draftFor, setDraftText } from "../compose/drafts";
import { formatSize } from "../compose/uploads";
import { Problem } from "../ui/Empty";
import { endComposition, TextBox } from "../ui/fields";
import { IconButton, keepFocus } from "../ui/Icon";
import { complete } from "./completion";
import { roomDraftKey } from "./marks";
import { queuePost } from "./unsent";

interface Props {
  room: string;
  members: RoomMember[];
  onSent?: () => void;
}

export function RoomComposer({ room, members, onSent }: Props) {
  const box = useRef<HTMLTextAreaElement>(null);
  const key = roomDraftKey(room);
  const { text } = draftFor(key);
  // The caret is 0 while nothing is to be completed.
  const [caret, setCaret] = useState(0);
  const [chosen, setChosen] = useState(0);
  const completion = complete(text.slice(0, caret), members);
  const tooLong = new TextEncoder().encode(text).length > MaxRoomMessageBytes;
  const canSend = Boolean(text.trim()) && !tooLong;

  useEffect(() => {
    if (!isTouch.peek()) box.current?.focus();
  }, []);

  function followCaret() {
    setCaret(box.current?.selectionEnd ?? 0);
    setChosen(0);
  }

  function replace(start: number, end: number, words: string) {
    const area = box.current;
    if (!area) return;
    endComposition(area);
    area.value = text.slice(0, start) + words + text.slice(end);
    area.focus();
    area.setSelectionRange(start + words.length, start + words.length);
    setDraftText(key, area.value);
    followCaret();
  }

  function startMention() {
    const at = document.activeElement === box.current ? (box.current?.selectionEnd ?? 0) : text.length;
    if (!completion) replace(at, at, /\S$/.test(text.slice(0, at)) ? " @" : "@");
  }

  function accept(name?: string) {
    if (!completion || !name) return;
    replace(completion.start, caret + (text[caret] === " " ? 1 : 0), `@${name} `);
    setCaret(0);
  }

  function send() {
    if (!canSend) return;
    queuePost(room, text.trim());
    endComposition(box.current);
    clearDraft(key);
    setCaret(0);
    onSent?.();
  }

  function onKeyDown(event: KeyboardEvent) {
    if (belongsToIME(event)) return;
    const count = completion?.names.length ?? 0;
    const step = { ArrowDown: 1, ArrowUp: count - 1 }[event.key];
    if (count && step !== undefined) setChosen((chosen + step) % count);
    else if (count && event.key === "Escape") setCaret(0);
    else if (count && (isPlainEnter(event) || (event.key === "Tab" && !event.shiftKey)))
      accept(completion?.names[chosen]);
    // A phone's keyboard has no Shift+Enter, so there Enter breaks the line.
    else if (isPlainEnter(event) && (!isTouch.value || event.metaKey || event.ctrlKey)) send();
    else return;
    event.preventDefault();
  }

  return (
    <div class="composer">
      <Problem text={tooLong ? `A message holds ${formatSize(MaxRoomMessageBytes)}. Put longer text in a file.` : ""} />
      {completion && (
        <div class="mentions" id="mentions" role="listbox" aria-label="Members">
          {completion.names.map((name, index) => (
            <button
              key={name}
              id={`mention-${index}`}
              type="button"
              class="button round"
              role="option"
              tabIndex={-1}
              aria-selected={index === chosen}
              onMouseDown={keepFocus}
              onClick={() => accept(name)}
            >
              @{name}
            </button>
          ))}
        </div>
      )}
      <div class="input-row">
        <IconButton icon={AtSign} label="Mention a member" onMouseDown={keepFocus} onClick={startMention} />
        <TextBox
          ref={box}
          aria-label="Message"
          aria-autocomplete="list"
          aria-controls={completion ? "mentions" : undefined}
          aria-activedescendant={completion ? `mention-${chosen}` : undefined}
          placeholder="Message everyone"
          value={text}
          onText={(typed) => {
            setDraftText(key, typed);
            followCaret();
          }}
          onKeyDown={onKeyDown}
          onKeyUp={({ key: pressed }) => /^(ArrowLeft|ArrowRight|Home|End)$/.test(pressed) && followCaret()}
          onClick={followCaret}
        />
        <IconButton
          class="send"
          icon={ArrowUp}
          label="Send"
          aria-disabled={!canSend}
          onMouseDown={keepFocus}
          onClick={send}
        />
      </div>
    </div>
  );
}
