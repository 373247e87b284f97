import { request } from "../api/client";
import type { Session } from "../api/types";
import { toastFailure } from "../ui/toast";
import { useAction } from "../ui/useAction";

const meanwhile = {
  none: "Messages wait until it is back.",
  stop: "This session will be stopped when it is back.",
  delete: "This session will be deleted when it is back.",
};

export function HostNotice({ session: { host, outage, matchedByTime }, view }: { session: Session; view: string }) {
  const retry = useAction(() => request("POST", `/hosts/${encodeURIComponent(host)}/connect`).catch(toastFailure));
  if (outage) {
    return (
      <div class="notice outage">
        <p role="status">
          <b>Reconnecting.</b> {outage.error} {meanwhile[outage.pending ?? "none"]}
        </p>
        <button type="button" class="button" aria-disabled={retry.busy} onClick={() => retry.run()}>
          Try now
        </button>
      </div>
    );
  }
  if (!matchedByTime || view !== "chat") return null;
  return (
    <p class="hint matched">
      <b>Matched by time.</b> The agent didn't name its conversation, so this is the one that began with the session.
    </p>
  );
}
