import { useRef } from "preact/hooks";
import { hasCode, request } from "../api/client";
import type { RoomChat, RoomDelivery, RoomStop } from "../api/types";
import { stateLabel } from "../deck/describe";
import { StateIcon } from "../deck/StateIcon";
import { needsOwner, sessionWithId } from "../deck/sessions";
import { useTapGuard } from "../prompt/useTapGuard";
import { Spinner } from "../ui/Empty";
import { toastFailure } from "../ui/toast";
import { isActive } from "./feed";
import { roomPath } from "./places";

const doings = { answer: "Working…", offer: "Deciding…", work: "Working…", review: "Reviewing…" };

function Doing({ delivery: { member, session: id, step } }: { delivery: RoomDelivery }) {
  const session = sessionWithId(id);
  const isHeldUp = session && (needsOwner(session) || session.limit || !/^(working|idle)$/.test(session.state));
  return (
    <>
      {isHeldUp ? <StateIcon session={session} /> : <Spinner />}
      <span class="clip">
        <b>{member}</b> · {isHeldUp ? stateLabel(session) : doings[step]}
      </span>
    </>
  );
}

/** Who is at work, with the means to move on without them. */
export function Progress({ chat: { room, messages } }: { chat: RoomChat }) {
  const box = useRef<HTMLDivElement>(null);
  const active = messages.flatMap(({ number, deliveries }) =>
    deliveries.filter(isActive).map((delivery) => ({ number, delivery })),
  );
  // A second tap must not skip the member that the first one let in.
  const guarded = useTapGuard(box, active.map(({ number, delivery }) => number + delivery.session).join());
  const stop = (how: "/skip" | "/cancel", which: RoomStop) =>
    guarded ||
    request<unknown, RoomStop>("POST", roomPath(room.id, how), which).catch(
      (error) => hasCode(error, "conflict") || toastFailure(error),
    );

  return (
    <div ref={box} class="room-progress">
      <ul aria-label="At work">
        {active.map(({ number, delivery }) => (
          <li key={delivery.session} class="busy">
            <Doing delivery={delivery} />
            <button
              type="button"
              class="button quiet"
              aria-label={`Skip ${delivery.member}`}
              aria-disabled={guarded}
              onClick={() => stop("/skip", { message: number, member: delivery.member })}
            >
              Skip
            </button>
          </li>
        ))}
      </ul>
      <button type="button" class="button quiet" aria-disabled={guarded} onClick={() => stop("/cancel", {})}>
        Cancel all
      </button>
    </div>
  );
}
