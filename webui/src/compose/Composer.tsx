import { ArrowUp, Square } from "lucide";
import { useRef } from "preact/hooks";
import { request, sessionPath } from "../api/client";
import { MaxMessageBytes, type Session } from "../api/types";
import { isPlainEnter, isTouch } from "../app/device";
import { offerResume } from "../session/resume";
import { useFocusWhenChosen } from "../session/useFocusWhenChosen";
import { Problem } from "../ui/Empty";
import { endComposition, TextBox } from "../ui/fields";
import { IconButton, keepFocus } from "../ui/Icon";
import { toastFailure } from "../ui/toast";
import { useAction } from "../ui/useAction";
import { AttachButton, Attachments } from "./Attachments";
import { clearDraft, draftFor, setDraftText } from "./drafts";
import { enqueue } from "./outbox";
import { attach, dropThumbnail, formatSize, uploadsFor } from "./uploads";

interface Props {
  id: string;
  /** Missing when the page was opened offline. */
  session?: Session;
  onSent: () => void;
}

function lengthProblem(text: string): string {
  const bytes = new TextEncoder().encode(text).length;
  if (bytes <= MaxMessageBytes) return "";
  return `This is ${formatSize(bytes)}, and a message holds ${formatSize(MaxMessageBytes)}. Attach it as a file instead.`;
}

export function Composer({ id, session, onSent }: Props) {
  const box = useRef<HTMLTextAreaElement>(null);
  const { text, attachments } = draftFor(id);
  const problem = lengthProblem(text);
  useFocusWhenChosen(id, () => box.current?.focus());
  const isBlank = !text.trim() && attachments.length === 0;
  const canSend = !isBlank && !problem && uploadsFor(id).length === 0;
  const interrupt = useAction(() => request("POST", sessionPath(id, "/interrupt")).catch(toastFailure));

  function send() {
    if (!canSend) return;
    if (session?.state === "exited") offerResume(session, queueDraft);
    else queueDraft();
  }

  function queueDraft() {
    const draft = draftFor(id);
    if (!draft.text.trim() && draft.attachments.length === 0) return;
    enqueue(id, { ...draft, text: draft.text.trimEnd() });
    endComposition(box.current);
    clearDraft(id);
    for (const attachment of draft.attachments) dropThumbnail(attachment.id);
    onSent();
  }

  function onKeyDown(event: KeyboardEvent) {
    // A phone's keyboard has no Shift+Enter, so there Enter breaks the line.
    if (!isPlainEnter(event) || (isTouch.value && !event.metaKey && !event.ctrlKey)) return;
    event.preventDefault();
    send();
  }

  function onPaste(event: ClipboardEvent) {
    const { files, types } = event.clipboardData ?? {};
    // Office programs put a picture of the copied text beside the text.
    if (!files?.length || (types?.includes("text/plain") && types.includes("text/html"))) return;
    event.preventDefault();
    attach(id, files);
  }

  return (
    <div class="composer">
      <Problem text={problem} />
      <Attachments session={id} />
      <div class="input-row">
        <AttachButton session={id} />
        <TextBox
          ref={box}
          aria-label="Message"
          placeholder={session?.prompt || session?.limit ? "Queue a message" : "Message"}
          value={text}
          onText={(typed) => setDraftText(id, typed)}
          onKeyDown={onKeyDown}
          onPaste={onPaste}
        />
        {session?.state === "working" && (
          <IconButton class="stop" icon={Square} label="Interrupt" onMouseDown={keepFocus} onClick={interrupt.run} />
        )}
        {/* Send keeps its place, so that a second tap on it can't land on Interrupt. */}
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
