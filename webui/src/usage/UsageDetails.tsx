import type { TokenActivity, Usage, UsageWindow } from "../api/types";
import { moment } from "../deck/describe";
import { Problem, Spinner } from "../ui/Empty";
import { check, checking, checkProblem, hasReset, usages } from "./usages";

const compact = new Intl.NumberFormat("en-US", { notation: "compact", maximumFractionDigits: 1 });
// The dates are the provider's own days, which the viewer's zone must not move.
const day = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", timeZone: "UTC" });

function Allowance({ window, now }: { window: UsageWindow; now: number }) {
  const { name, percentLeft, resetsAt } = window;
  const isPast = hasReset(window, now);
  return (
    <div class="allowance">
      <span>{name}</span>
      <b>{isPast ? "Refresh to see" : `${percentLeft}% left`}</b>
      {!isPast && <progress aria-label={`${name}, left`} max={100} value={percentLeft} />}
      {resetsAt && <small>{`${isPast ? "Was reset" : "Resets"} ${moment(resetsAt)}`}</small>}
    </div>
  );
}

function Tokens({ lifetime, days }: TokenActivity) {
  const most = Math.max(1, ...days.map(({ tokens }) => tokens));
  const describe = ({ date, tokens }: (typeof days)[number]) =>
    `${compact.format(tokens)} on ${day.format(new Date(date))}`;
  const parts = [...days.slice(-1).map(describe), ...(lifetime === null ? [] : [`${compact.format(lifetime)} in all`])];
  return (
    <div class="allowance">
      <span>Tokens</span>
      <b>{parts.join(" · ")}</b>
      {days.length > 1 && (
        <div class="token-days" role="img" aria-label={`Tokens by day: ${days.map(describe).join(", ")}`}>
          {days.map((one) => (
            <i key={one.date} title={describe(one)} style={{ height: `${(100 * one.tokens) / most}%` }} />
          ))}
        </div>
      )}
    </div>
  );
}

function Agent({ usage: { name, state, problem, windows, tokens }, now }: { usage: Usage; now: number }) {
  return (
    <section aria-label={name}>
      <strong>{name}</strong>
      {problem && <p class="hint">{problem}</p>}
      {state === "needs_trust" && (
        <button type="button" class="button" aria-disabled={checking.value} onClick={() => check({ trust: true })}>
          Trust it and check
        </button>
      )}
      {windows.map((window) => (
        <Allowance key={window.name} window={window} now={now} />
      ))}
      {tokens && <Tokens {...tokens} />}
    </section>
  );
}

export function UsageDetails({ now }: { now: number }) {
  const checkedAt = usages.value[0]?.checkedAt;
  return (
    <div class="stack">
      {usages.value.map((usage) => (
        <Agent key={usage.agent} usage={usage} now={now} />
      ))}
      <Problem text={checkProblem.value} />
      <footer>
        <span class="hint" role="status">
          {checking.value ? (
            <>
              <Spinner /> Asking the agents…
            </>
          ) : (
            checkedAt && `Checked ${moment(checkedAt)}`
          )}
        </span>
        <button
          type="button"
          class="button quiet"
          aria-disabled={checking.value}
          onClick={() => check({ refresh: true })}
        >
          Refresh
        </button>
      </footer>
    </div>
  );
}
