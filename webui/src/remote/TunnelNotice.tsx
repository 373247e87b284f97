import { CloudOff, QrCode, X } from "lucide";
import type { Tunnel } from "../api/types";
import { stored } from "../app/stored";
import { status } from "../deck/sessions";
import { Icon, IconButton } from "../ui/Icon";
import { openSheet } from "../ui/Sheet";
import { isBroken, RemoteAccess, Trouble } from "./RemoteAccess";

/** The address whose offer was dismissed, or "" for the offer to get one. */
const dismissed = stored<string | null>("tunnelOffer", null);

function offerFor(tunnel: Tunnel): string {
  if (isBroken(tunnel)) return "Set up access from your phone";
  if (tunnel.url === location.origin || !["up", "external"].includes(tunnel.state)) return "";
  return tunnel.previousUrl ? "The deck has a new public address" : "Open the deck on your phone";
}

/** A tunnel that has never worked is only an offer, because its owner may not want one. */
export function TunnelNotice() {
  const tunnel = status.value?.tunnel;
  if (!tunnel) return null;
  const address = tunnel.url ?? "";
  if (address && isBroken(tunnel)) {
    return (
      <div class="notice tunnel-notice" role="alert">
        <Icon of={CloudOff} />
        <div>
          <strong>Remote access {tunnel.state === "down" ? "is down" : "needs a sign-in"}</strong>
          <Trouble tunnel={tunnel} />
        </div>
      </div>
    );
  }
  const offer = offerFor(tunnel);
  if (!offer || dismissed.value === address) return null;
  return (
    <div class="offer tunnel-offer">
      <button type="button" class="item" onClick={() => openSheet("Remote access", <RemoteAccess />)}>
        <Icon of={QrCode} />
        <span>
          {offer}
          {!address && <small>{tunnel.problem}</small>}
        </span>
      </button>
      <IconButton class="small" icon={X} label="Hide this" onClick={() => dismissed.set(address)} />
    </div>
  );
}
