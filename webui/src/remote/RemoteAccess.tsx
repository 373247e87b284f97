import { Cloud, CloudOff } from "lucide";
import { request } from "../api/client";
import type { QRCode, Tunnel, TunnelState } from "../api/types";
import { status } from "../deck/sessions";
import { Section } from "../settings/Section";
import { CopyButton } from "../ui/Copy";
import { Problem, Spinner } from "../ui/Empty";
import { Icon } from "../ui/Icon";
import { toast, toastFailure } from "../ui/toast";
import { useLoaded } from "../ui/useAction";

const headlines: Record<TunnelState, string> = {
  off: "Off",
  needs_setup: "Waiting for setup",
  external: "Through your own tunnel",
  connecting: "Connecting…",
  up: "The tunnel is up",
  down: "The tunnel is down",
  login_required: "The tunnel needs a sign-in",
};

export const isBroken = ({ state }: Tunnel) => state === "down" || state === "login_required";

/** The daemon's sentences mark commands with backticks. */
function Sentence({ text = "" }: { text?: string }) {
  return <>{text.split("`").map((part, index) => (index % 2 ? <code key={part}>{part}</code> : part))}</>;
}

const retry = () => request("POST", "/tunnel/retry").then(() => toast("Trying the tunnel again."), toastFailure);

export function Trouble({ tunnel }: { tunnel: Tunnel }) {
  if (!tunnel.problem) return null;
  return (
    <div class="tunnel-trouble">
      <p>
        <Sentence text={tunnel.problem} /> <Sentence text={tunnel.remedy} />
      </p>
      {isBroken(tunnel) && (
        <div class="notice-actions">
          <button type="button" class="button" onClick={retry}>
            Try again
          </button>
        </div>
      )}
    </div>
  );
}

function Code({ address }: { address: string }) {
  const code = useLoaded(() => request<QRCode>("GET", "/tunnel/qr"), address);
  if (code.error) return <Problem text={code.error} retry={code.retry} />;
  return (
    <figure class="address-code">
      <div>{code.value && <img src={code.value.qr} alt="QR code of the public address" />}</div>
      <figcaption class="hint">Scan it with your phone, and log in there.</figcaption>
    </figure>
  );
}

export function RemoteAccess() {
  const tunnel = status.value?.tunnel;
  if (!tunnel) return <p class="hint">Waiting for a connection.</p>;
  const { state, url, previousUrl } = tunnel;
  const works = state === "up" || state === "external";
  return (
    <div class="stack">
      <p class="tunnel-state" role="status">
        {state === "connecting" ? (
          <Spinner />
        ) : (
          <Icon of={works ? Cloud : CloudOff} class={works ? "accent" : "muted"} />
        )}
        {headlines[state]}
      </p>
      {state === "off" && (
        <p class="hint">
          Only this computer can reach the deck. <code>AGENT_DECK_TUNNEL_PROVIDER</code> turns a tunnel on.
        </p>
      )}
      <Trouble tunnel={tunnel} />
      {url && (
        <div class="address">
          <code>{url}</code>
          <CopyButton text={url} label="Copy the address" />
        </div>
      )}
      {previousUrl && (
        <p class="hint">This address is new, so a phone needs its login, passkey and notifications again.</p>
      )}
      {url && works && url !== location.origin && <Code address={url} />}
    </div>
  );
}

export function RemoteSection() {
  return (
    <Section title="Remote access">
      <RemoteAccess />
    </Section>
  );
}
