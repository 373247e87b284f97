import { MessageSquare, X } from "lucide";
import type { ComponentChildren } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { DiffLine, Review } from "../api/types";
import { Link, sessionURL } from "../app/router";
import { changeDraft, draftFor } from "../compose/drafts";
import { sessionWithId } from "../deck/sessions";
import { copyText } from "../ui/Copy";
import { TextBox } from "../ui/fields";
import { Icon, IconButton } from "../ui/Icon";
import { isCode, placeOf, quote, signOf } from "./quote";
import { reveal } from "./words";

/** Marks the part of `text` that `other` doesn't share at either end, unless that is most of it. */
function markChange(text: string, other: string): ComponentChildren {
  const words = (line: string) => line.match(/[\p{L}\p{N}_]+|./gsu) ?? [];
  const [mine, theirs] = [words(text), words(other)];
  const shorter = Math.min(mine.length, theirs.length);
  let [start, end] = [0, 0];
  while (start < shorter && mine[start] === theirs[start]) start++;
  while (start + end < shorter && mine.at(-1 - end) === theirs.at(-1 - end)) end++;
  const [before, after] = [mine.slice(0, start).join(""), mine.slice(mine.length - end).join("")];
  if ((before + after).trim().length < Math.min(text.trim().length, other.trim().length) / 3) return text;
  return [before, <mark key="changed">{mine.slice(start, mine.length - end).join("")}</mark>, after];
}

const withSpaces = (text: string) => text.replace(/^\t+/, (tabs) => "  ".repeat(tabs.length));

/** The rest of a wrapped line starts to the right of its code, so that it doesn't pass for a line of its own. */
const hangOf = (text: string) => `${Math.min(withSpaces(text).search(/\S|$/), 12) + 2}ch`;

/** Where a run of removed lines is followed by as many added ones, each is compared with its counterpart. */
function contents(lines: DiffLine[]): ComponentChildren[] {
  const texts = lines.map(({ text }) => reveal(withSpaces(text)));
  const shown: ComponentChildren[] = [...texts];
  const kinds = lines.map(signOf).join("");
  for (const { index, 1: removed = "", 2: added = "" } of kinds.matchAll(/(-+)(\++)/g)) {
    if (removed.length !== added.length) continue;
    for (let i = index; i < index + removed.length; i++) {
      const [before = "", after = ""] = [texts[i], texts[i + removed.length]];
      shown[i] = markChange(before, after);
      shown[i + removed.length] = markChange(after, before);
    }
  }
  return shown;
}

interface Props {
  review: Review;
  path: string;
  label: string;
  lines: DiffLine[];
  /** Shown below the lines, such as a pager. */
  children?: ComponentChildren;
}

/** Numbered lines that wrap. A tap chooses one, and another tap all those between. Give it a key for each page. */
export function Lines({ review, path, label, lines, children }: Props) {
  const [range, setRange] = useState<{ of: DiffLine[]; anchor: number; end: number } | null>(null);
  const [comment, setComment] = useState("");
  const shown = useMemo(() => contents(lines), [lines]);
  // A reload of the file may have moved the chosen lines.
  const [first, last] = range?.of === lines ? [range.anchor, range.end].sort((a, b) => a - b) : [];
  const isChosen = (i: number) => first !== undefined && last !== undefined && first <= i && i <= last;
  const chosen = lines.filter((_, i) => isChosen(i));
  const session = sessionWithId(review.session ?? "");
  const digits = String(lines.reduce((most, line) => Math.max(most, line.new ?? line.old ?? 0), 0)).length;

  function tap(i: number) {
    if (!getSelection()?.isCollapsed) return;
    if (range?.of !== lines) setRange({ of: lines, anchor: i, end: i });
    else setRange(i === range.end ? null : { ...range, end: i });
  }

  function finish(event: Event) {
    event.preventDefault();
    const text = quote(path, chosen, comment.trim());
    // A shell would run it.
    if (!session?.chat) void copyText(text);
    else changeDraft(session.id, (draft) => ({ ...draft, text: `${draft.text.trimEnd()}\n\n${text}`.trimStart() }));
    setRange(null);
    setComment("");
  }

  return (
    <>
      <section class="scroll lines" aria-label={label} style={{ "--digits": digits }}>
        {lines.map((line, i) =>
          isCode(line) ? (
            <button key={i} type="button" class={line.kind} aria-pressed={isChosen(i)} onClick={() => tap(i)}>
              <span>{line.new ?? line.old}</span>
              <span>{signOf(line)}</span>
              <code style={{ "--hang": hangOf(line.text) }}>
                {shown[i]}
                {line.clipped && <i> … the rest of this line is left out</i>}
              </code>
            </button>
          ) : (
            <p key={i}>{shown[i]}</p>
          ),
        )}
        <small>Choose a line to {session?.chat ? "quote" : "copy"} it, and a second one for all between.</small>
      </section>
      {chosen.length > 0 ? (
        <form class="review-foot quoting" onSubmit={finish}>
          <IconButton icon={X} label="Cancel" onClick={() => setRange(null)} />
          <TextBox aria-label="Comment" placeholder={`About ${placeOf(chosen)}`} value={comment} onText={setComment} />
          <button type="submit" class="button primary">
            {session?.chat ? "Quote" : "Copy"}
          </button>
        </form>
      ) : (
        <>
          {session?.chat && draftFor(session.id).text && (
            <Link to={sessionURL(session.id, "chat")} class="review-foot button quiet">
              <Icon of={MessageSquare} /> Go to your unsent message
            </Link>
          )}
          {children}
        </>
      )}
    </>
  );
}
