import { Bell, X } from "lucide";
import { isTouch } from "../app/device";
import { wantsPush } from "../app/preferences";
import { Link } from "../app/router";
import { Icon, IconButton } from "../ui/Icon";

/** Points a phone at the notification settings, until it has been answered or dismissed. */
export function PushOffer() {
  if (wantsPush.value !== null || !isTouch.value) return null;
  return (
    <div class="offer">
      <Link to="/settings" class="item">
        <Icon of={Bell} />
        Get notified when an agent needs you
      </Link>
      <IconButton class="small" icon={X} label="Not now" onClick={() => wantsPush.set(false)} />
    </div>
  );
}
