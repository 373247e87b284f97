import { MessageSquareText, Pencil } from "lucide";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Answer, Key, Option, Prompt } from "../api/types";
import { isPlainEnter, isTouch } from "../app/device";
import { answerDraftKey, draftFor, setDraftText } from "../compose/drafts";
import { TextBox } from "../ui/fields";
import { Icon, IconButton } from "../ui/Icon";

export type Reply = Omit<Answer, "prompt">;

interface Controls {
  session: string;
  prompt: Prompt;
  /** Shown with aria-disabled, which unlike disabled lets a button keep the focus. */
  locked: boolean;
  reply: (reply: Reply) => void;
}

function Label({ option }: { option: Option }) {
  return (
    <span>
      {option.label}
      {option.description && <small>{option.description}</small>}
    </span>
  );
}

const typedAnswer = (session: string) => draftFor(answerDraftKey(session)).text;

function AnswerBox({ session, label, onEnter }: { session: string; label: string; onEnter: () => void }) {
  const box = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    // The keyboard arrives after the focus, and would cover the buttons under the box.
    const reveal = () => box.current?.parentElement?.nextElementSibling?.scrollIntoView({ block: "nearest" });
    box.current?.focus();
    reveal();
    visualViewport?.addEventListener("resize", reveal);
    return () => visualViewport?.removeEventListener("resize", reveal);
  }, []);
  return (
    <TextBox
      ref={box}
      aria-label={label}
      placeholder={label}
      value={typedAnswer(session)}
      onText={(text) => setDraftText(answerDraftKey(session), text)}
      onKeyDown={(event) => {
        if (!isPlainEnter(event) || isTouch.value) return;
        event.preventDefault();
        onEnter();
      }}
    />
  );
}

function WrittenAnswer({ session, prompt, locked, reply, index, back }: Controls & { index: number; back(): void }) {
  const option = prompt.options[index];
  const text = typedAnswer(session).trim();
  // Whether a row needs text depends on the agent, and the daemon says so when it does.
  const send = () => reply({ options: [index], text });
  return (
    <>
      <p class="hint">{option?.label}</p>
      <AnswerBox session={session} label={option?.deny ? "What to do instead" : "Your answer"} onEnter={send} />
      <div class="actions">
        <button type="button" class="button" onClick={back}>
          Back
        </button>
        <button type="button" class="button primary" aria-disabled={locked} onClick={send}>
          {option?.deny ? "Deny and send" : "Answer"}
        </button>
      </div>
    </>
  );
}

export function Menu(controls: Controls) {
  const { prompt, locked, reply } = controls;
  const [writingFor, writeFor] = useState<number | null>(null);
  if (writingFor !== null) return <WrittenAnswer {...controls} index={writingFor} back={() => writeFor(null)} />;
  return (
    <>
      {prompt.options.map((option, index) => (
        <div key={index} class="option-row">
          <button
            type="button"
            class="option"
            aria-disabled={locked}
            onClick={() => (option.freeText ? writeFor(index) : reply({ options: [index] }))}
          >
            <Label option={option} />
            {option.freeText && <Icon of={Pencil} />}
          </button>
          {option.deny && !option.freeText && (
            <IconButton icon={MessageSquareText} label="Deny with a reason" onClick={() => writeFor(index)} />
          )}
        </div>
      ))}
    </>
  );
}

export function MultiSelect({ session, prompt, locked, reply }: Controls) {
  const [ticks, setTicks] = useState(() => prompt.options.map((option) => Boolean(option.checked)));
  const options = ticks.flatMap((ticked, index) => (ticked ? [index] : []));
  const needsText = options.some((index) => prompt.options[index]?.freeText);
  const text = needsText ? typedAnswer(session).trim() : undefined;
  const complete = options.length > 0 && text !== "";
  const send = () => complete && reply({ options, text });
  return (
    <>
      {prompt.options.map((option, index) => (
        <label key={index} class="option">
          <input type="checkbox" checked={ticks[index]} onChange={() => setTicks(ticks.with(index, !ticks[index]))} />
          <Label option={option} />
        </label>
      ))}
      {needsText && <AnswerBox session={session} label="Your answer" onEnter={send} />}
      <button type="button" class="button primary" aria-disabled={locked || !complete} onClick={send}>
        Submit
      </button>
    </>
  );
}

const keyLabels: Record<Key, string> = { up: "Up", down: "Down", enter: "Enter", escape: "Esc" };

/** Enter is only for a dialog without buttons: on a menu it would choose a row that nobody tapped. */
function keysFor({ kind, partial }: Prompt): Key[] {
  if (kind === "unknown") return ["up", "down", "enter", "escape"];
  return partial ? ["up", "down", "escape"] : ["escape"];
}

export function Keys({ prompt, locked, reply }: Controls) {
  const keys = keysFor(prompt);
  const alone = keys.length === 1;
  return (
    <div class="actions">
      {keys.map((key) => (
        <button
          key={key}
          type="button"
          class={alone ? "button quiet" : "button"}
          aria-disabled={locked}
          onClick={() => reply({ key })}
        >
          {alone ? "Dismiss (Esc)" : keyLabels[key]}
        </button>
      ))}
    </div>
  );
}
