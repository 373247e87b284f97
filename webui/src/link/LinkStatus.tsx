import { WifiOff } from "lucide";
import { Icon } from "../ui/Icon";
import { link } from "./events";

const failuresBeforeHint = 5;

export function LinkStatus() {
  const down = link.failures.value >= failuresBeforeHint ? "Offline" : "Connecting…";
  return (
    <span class="link-status" role="status" data-online={link.online.value}>
      {link.online.value ? "Online" : down}
    </span>
  );
}

export function LinkHint() {
  if (link.online.value || link.failures.value < failuresBeforeHint) return null;
  return (
    <div class="notice" role="alert">
      <Icon of={WifiOff} />
      <div>
        <strong>Can't reach your computer</strong>
        <p>Check your network and VPN, and that the computer is awake. Still trying.</p>
        <div class="notice-actions">
          <button type="button" class="button" onClick={() => link.wake()}>
            Reconnect
          </button>
          {/* Gets past the service worker, so that a relay can show its own sign-in page. */}
          <a class="button quiet" href="?fresh">
            Reload the page
          </a>
        </div>
      </div>
    </div>
  );
}
