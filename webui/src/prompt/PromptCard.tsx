import { ChevronRight } from "lucide";
import { useRef, useState } from "preact/hooks";
import { hasCode, request, sessionPath } from "../api/client";
import type { Answer, Prompt, Session } from "../api/types";
import { Link, sessionURL } from "../app/router";
import { answerDraftKey, setDraftText } from "../compose/drafts";
import { link } from "../link/events";
import { Problem } from "../ui/Empty";
import { Icon } from "../ui/Icon";
import { toast } from "../ui/toast";
import { useAction } from "../ui/useAction";
import { Keys, Menu, MultiSelect, type Reply } from "./Options";
import { useTapGuard } from "./useTapGuard";

/** Whether a card in the deck can show all that the prompt asks, within a phone's screen. */
export function fitsInList({ kind, partial, question, detail, options }: Prompt): boolean {
  const texts = [question, ...detail.split("\n"), ...options.map(({ label, description = "" }) => label + description)];
  const phoneLines = texts.reduce((lines, text) => lines + Math.ceil((text.length + 1) / 38), options.length);
  return kind !== "unknown" && !partial && phoneLines <= 28;
}

export function PromptSummary({ session }: { session: Session }) {
  return (
    <div class="prompt">
      <p class="question">{session.prompt?.question || "The agent is asking something."}</p>
      <Link to={sessionURL(session.id, session.chat ? "chat" : "terminal")} class="option">
        <span>Open to read it all and answer</span>
        <Icon of={ChevronRight} />
      </Link>
    </div>
  );
}

/** Marks the lines of an edit. A command's `-f` is not one, so the sign must follow a line number. */
function Detail({ text }: { text: string }) {
  const lines = text
    .split("\n")
    .map((line, index) => (
      <span key={index} data-line={line.trim() ? /^\s*\d+\s+([+-])/.exec(line)?.[1] : "blank"}>{`${line}\n`}</span>
    ));
  return <pre class="detail">{lines}</pre>;
}

interface Props {
  session: string;
  prompt: Prompt;
  /** Also offers single keys, for what the buttons can't say. */
  withKeys?: boolean;
}

/** An unknown dialog's detail is its whole screen, which starts with the question again. */
function withoutQuestion({ kind, question, detail }: Prompt): string {
  const [first = "", ...rest] = detail.split("\n");
  return kind === "unknown" && first.trim() === question ? rest.join("\n") : detail;
}

export function PromptCard({ session, prompt, withKeys }: Props) {
  const card = useRef<HTMLFieldSetElement>(null);
  const guarded = useTapGuard(card, prompt.id);
  const [answered, setAnswered] = useState("");

  const answer = useAction(async (reply: Reply) => {
    try {
      await request<Session, Answer>("POST", sessionPath(session, "/answer"), { prompt: prompt.id, ...reply });
    } catch (error) {
      if (!hasCode(error, "prompt_changed")) throw error;
      return toast("That question changed before your answer arrived, so nothing was chosen.");
    }
    if (reply.key !== "up" && reply.key !== "down") setAnswered(prompt.id);
    if (reply.text) setDraftText(answerDraftKey(session), "");
  });

  // An answer is never kept for later: by then the question may mean something else.
  const locked = guarded || answer.busy || answered === prompt.id || !link.online.value;
  const controls = { session, prompt, locked, reply: (reply: Reply) => void (locked || answer.run(reply)) };
  const detail = withoutQuestion(prompt);
  const Options = prompt.kind === "multiselect" ? MultiSelect : Menu;

  return (
    <fieldset ref={card} class="prompt" aria-label="Question from the agent">
      {prompt.question && <p class="question">{prompt.question}</p>}
      {detail && <Detail text={detail} />}
      {prompt.partial && <p class="hint">Part of this is off the agent's screen. Check the terminal first.</p>}
      {prompt.kind !== "unknown" && <Options key={prompt.id} {...controls} />}
      {withKeys && <Keys {...controls} />}
      {!link.online.value && <p class="hint">You can answer once the connection is back.</p>}
      <Problem text={answer.error} />
    </fieldset>
  );
}
