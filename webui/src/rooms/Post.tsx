import { Ban, Check, CheckCheck, CircleAlert, Clock, type IconNode, Pause, SkipForward } from "lucide";
import { useMemo } from "preact/hooks";
import type { RoomDelivery, RoomDeliveryState, RoomMessage, RoomStep } from "../api/types";
import { Link, sessionURL } from "../app/router";
import { Markdown } from "../chat/Markdown";
import { moment } from "../deck/describe";
import { CopyButton } from "../ui/Copy";
import { Icon } from "../ui/Icon";

const states: Record<RoomDeliveryState, [icon: IconNode, words: string]> = {
  waiting: [Clock, "waiting"],
  queued: [Clock, "sending"],
  working: [Check, "working"],
  done: [CheckCheck, "done"],
  failed: [CircleAlert, "failed"],
  skipped: [SkipForward, "skipped"],
  cancelled: [Ban, "cancelled"],
  held: [Pause, "held by the hop limit"],
};

const stepWords: Record<RoomStep, string> = { answer: "", offer: "'s claim", work: "", review: "'s review" };

function Deliveries({ deliveries }: { deliveries: RoomDelivery[] }) {
  // Once it is claimed, the offers are history.
  const isClaimed = deliveries.some(({ step }) => step === "work");
  const shown = deliveries.filter(({ step, state }) => step !== "offer" || !isClaimed || state === "failed");
  if (shown.length === 0) return null;
  return (
    <ul class="deliveries" aria-label="Deliveries">
      {shown.map(({ member, step, state, reason }) => (
        <li key={member + step} class={state === "failed" ? "failed" : undefined}>
          <Icon of={states[state][0]} /> {member}
          {stepWords[step]}: {states[state][1]}
          {reason && `. ${reason}`}
        </li>
      ))}
    </ul>
  );
}

const colors = ["blue", "purple", "teal", "pink", "green", "gray"];

interface Props {
  message: RoomMessage;
  /** The speaker's place among the members and its session, while it is one. */
  place: number;
  session?: string;
}

function Content({ message: { speaker, from, text, time, claim }, place, session }: Props) {
  if (speaker === "deck") return <p>{text}</p>;
  if (speaker === "owner") {
    return (
      <div class="bubble-row">
        <p class="bubble">{text}</p>
        <CopyButton text={text} label="Copy message" />
      </div>
    );
  }
  const name = (
    <>
      <i class="swatch" data-color={colors[place % colors.length]} />
      <b>{from}</b>
    </>
  );
  return (
    <>
      <header>
        {session ? (
          <Link to={sessionURL(session)} title="Open its own chat">
            {name}
          </Link>
        ) : (
          <span>{name}</span>
        )}
        <time dateTime={time}>{moment(time).replace(/^(at|on) /, "")}</time>
        {claim === "lost" && <span>· too late</span>}
        <CopyButton text={text} label="Copy message" />
      </header>
      <Markdown text={text} />
    </>
  );
}

const looks = { owner: "user", member: "member", deck: "aside" };

export function Post(props: Props) {
  const { speaker, from, deliveries } = props.message;
  return useMemo(
    () => (
      <article
        class={`message ${looks[speaker]}`}
        data-anchor
        aria-label={from ?? (speaker === "owner" ? "You" : "Notice")}
      >
        <Content {...props} />
        <Deliveries deliveries={deliveries} />
      </article>
    ),
    [props.message, props.place],
  );
}
