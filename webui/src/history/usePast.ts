import { useEffect, useMemo, useState } from "preact/hooks";
import { messageOf, request } from "../api/client";
import type { ConversationStatus } from "../api/types";
import { Conversation } from "../chat/conversation";
import { conversationURL } from "./urls";

const liveMs = 1500;
const restingMs = 10_000;

/** A past conversation, kept up to date while the page is shown: often while an agent has it open, and rarely otherwise. */
export function usePast(id: string) {
  const conversation = useMemo(() => new Conversation("", conversationURL(id)), [id]);
  const [status, setStatus] = useState<ConversationStatus>();
  const [problem, setProblem] = useState("");
  const [attempt, setAttempt] = useState(0);

  useEffect(() => {
    let timer: number | undefined;
    let wanted = true;
    async function loadStatus() {
      const now = await request<ConversationStatus>("GET", conversationURL(id));
      setStatus(now);
      return now;
    }
    async function look() {
      let waitMs = document.hidden ? liveMs : restingMs;
      try {
        if (!document.hidden) {
          const [now, isGrowing] = await Promise.all([loadStatus(), conversation.catchUp()]);
          if (now.outside || isGrowing) waitMs = liveMs;
          setProblem("");
        }
      } catch (error) {
        setProblem(messageOf(error));
      }
      if (wanted) timer = window.setTimeout(look, waitMs);
    }
    void look();
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [id, attempt]);

  return { conversation, status, problem, retry: () => setAttempt(attempt + 1) };
}
