import { History, Layers, ListChecks, Plus, Users } from "lucide";
import { isDesktop } from "../app/device";
import { Link, navigate, path, redirect, returnToDeck, routedSession } from "../app/router";
import { Icon } from "../ui/Icon";
import { waiting } from "./sessions";

const tabs = [
  { to: "/", label: "Deck", icon: Layers },
  { to: "/rooms", label: "Rooms", icon: Users },
  { to: "/tasks", label: "Tasks", icon: ListChecks },
  { to: "/history", label: "History", icon: History },
];

/** On a phone, Back from any tab leads to the deck, and not through every tab that was visited. */
function switchTo(to: string) {
  if (isDesktop.value || path.value === "/") navigate(to);
  else if (to === "/") returnToDeck();
  else redirect(to);
}

export function Tabs() {
  const current = routedSession.value ? "/" : `/${path.value.split("/")[1]}`;
  // The deck shows them itself.
  const unseen = isDesktop.value || current === "/" ? 0 : waiting.value.length;
  return (
    <nav class="tabs" aria-label="Sections">
      {tabs.map(({ to, label, icon }) => (
        <Link key={to} to={to} go={switchTo} aria-current={to === current ? "page" : undefined}>
          <Icon of={icon} />
          {label}
          {to === "/" && unseen > 0 && (
            <span class="count" role="img" aria-label={`${unseen} waiting for you`}>
              {unseen}
            </span>
          )}
        </Link>
      ))}
      <Link to="/new" class="button primary round" aria-label="New session">
        <Icon of={Plus} />
        New
      </Link>
    </nav>
  );
}

/** For the end of a top-level page. On a desktop the sidebar has the tabs. */
export const PageTabs = () => (isDesktop.value ? null : <Tabs />);
