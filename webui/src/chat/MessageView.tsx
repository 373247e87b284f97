import { useMemo, useState } from "preact/hooks";
import type { Message, Role } from "../api/types";
import { CopyButton } from "../ui/Copy";
import { Problem } from "../ui/Empty";
import { useAction } from "../ui/useAction";
import type { Conversation } from "./conversation";
import { Markdown } from "./Markdown";

const speakers: Record<Role, string> = { user: "You", assistant: "Agent", peer: "Another session", error: "Error" };

export const peerHeading = (name?: string) => (name ? `From the session “${name}”` : speakers.peer);

/** An agent logs all that is typed as its user's, and only the label says otherwise. */
const othersLabel = /^\s*\[(From the )?Agent Deck [^\n]*, not from the user/;
const roleOf = ({ role, text }: Message): Role => (role === "user" && othersLabel.test(text) ? "peer" : role);

const timeOfDay = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const dayAndTime = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

function formatTime(time: string): string {
  const date = new Date(time);
  return (date.toDateString() === new Date().toDateString() ? timeOfDay : dayAndTime).format(date);
}

/** Outlives the component, which is dropped when its message scrolls out of reach. */
const shownRaw = new WeakSet<Message>();

interface Props {
  message: Message;
  conversation: Conversation;
}

function ShowAll({ message, conversation }: Props) {
  const unclip = useAction(() => conversation.unclip(message));
  return (
    <>
      <button type="button" class="button" aria-disabled={unclip.busy} onClick={() => unclip.run()}>
        Show the whole message
      </button>
      <Problem text={unclip.error} />
    </>
  );
}

function AgentText({ message }: { message: Message }) {
  const [raw, setRaw] = useState(shownRaw.has(message));
  function toggleRaw() {
    if (!shownRaw.delete(message)) shownRaw.add(message);
    setRaw(!raw);
  }
  return (
    <>
      {raw ? <pre class="raw">{message.text}</pre> : <Markdown text={message.text} />}
      <footer>
        <CopyButton text={message.text} label="Copy message" />
        <button type="button" class="button quiet" aria-pressed={raw} onClick={toggleRaw}>
          Raw
        </button>
        {message.time && <time dateTime={message.time}>{formatTime(message.time)}</time>}
      </footer>
    </>
  );
}

function PlainText({ message }: { message: Message }) {
  const role = roleOf(message);
  return (
    <div class="bubble-row">
      <p class="bubble">
        {role !== "user" && <b>{role === "peer" ? peerHeading(message.from) : speakers.error}</b>}
        {message.text}
      </p>
      <CopyButton text={message.text} label="Copy message" />
    </div>
  );
}

export function MessageView({ message, conversation }: Props) {
  return useMemo(
    () => (
      <article class={`message ${roleOf(message)}`} data-anchor aria-label={speakers[roleOf(message)]}>
        {message.role === "assistant" ? <AgentText message={message} /> : <PlainText message={message} />}
        {message.clipped && <ShowAll message={message} conversation={conversation} />}
      </article>
    ),
    [message],
  );
}
