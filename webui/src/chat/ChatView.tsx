import { useMemo } from "preact/hooks";
import type { Session } from "../api/types";
import { Composer } from "../compose/Composer";
import { attach } from "../compose/uploads";
import { PromptCard } from "../prompt/PromptCard";
import { DraftNotice } from "../session/DraftNotice";
import { Ended } from "../session/Ended";
import { LimitNotice } from "../session/LimitNotice";
import { useConversation } from "./conversation";
import { Scroller } from "./scroller";
import { Transcript } from "./Transcript";

export function ChatView({ id, session }: { id: string; session?: Session }) {
  const conversation = useConversation(id);
  const scroller = useMemo(() => new Scroller(), []);
  const hasEnded = session?.state === "exited";

  function onFileDrag(event: DragEvent) {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    if (event.type === "drop") attach(id, event.dataTransfer.files);
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: dropping files is a shortcut for the Attach button
    <div class="chat" onDragOver={onFileDrag} onDrop={onFileDrag}>
      <Transcript conversation={conversation} session={session} scroller={scroller} />
      {session?.draft && !hasEnded && <DraftNotice id={id} draft={session.draft} />}
      {session?.prompt && (
        <div class="pinned">
          <PromptCard session={id} prompt={session.prompt} withKeys />
        </div>
      )}
      {session?.limit && !session.prompt && <LimitNotice id={id} limit={session.limit} />}
      {hasEnded && <Ended session={session} withOutput />}
      <Composer id={id} session={session} onSent={() => scroller.toEnd()} />
    </div>
  );
}
