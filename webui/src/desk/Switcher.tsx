import { Plus, Search, Settings } from "lucide";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { belongsToIME, isDesktop } from "../app/device";
import { navigate, sessionURL } from "../app/router";
import { matches, sessionMatches, stateLabel, whereabouts } from "../deck/describe";
import { grouped } from "../deck/groups";
import { StateIcon } from "../deck/StateIcon";
import { sessions } from "../deck/sessions";
import { Icon } from "../ui/Icon";
import { closeSheet } from "../ui/Sheet";
import { openBeside } from "./panes";

interface Destination {
  url: string;
  label: string;
  icon: ComponentChildren;
  detail?: string;
  session?: string;
}

const pages: Destination[] = [
  { url: "/new", label: "New session", icon: <Icon of={Plus} /> },
  { url: "/settings", label: "Settings", icon: <Icon of={Settings} /> },
];

function destinations(query: string): Destination[] {
  const found = grouped(sessions.value ?? [])
    .flatMap(({ members }) => members)
    .filter((session) => sessionMatches(session, query))
    .map((session) => ({
      url: sessionURL(session.id),
      label: session.name,
      icon: <StateIcon session={session} />,
      detail: `${stateLabel(session)} · ${whereabouts(session)}`,
      session: session.id,
    }));
  const byName = ({ label }: Destination) => Number(matches(label, query));
  return [...found, ...pages.filter(byName)].sort((a, b) => byName(b) - byName(a));
}

function go({ url, session }: Destination, beside: boolean) {
  closeSheet();
  if (beside && session && isDesktop.value) openBeside(session);
  else navigate(url);
}

export function Switcher() {
  const input = useRef<HTMLInputElement>(null);
  const [query, setQuery] = useState("");
  // By URL and not by position, because sessions change places while the list is open.
  const [chosenURL, choose] = useState("");
  const found = destinations(query);
  const index = Math.max(
    0,
    found.findIndex(({ url }) => url === chosenURL),
  );
  useLayoutEffect(() => input.current?.focus(), []);
  useLayoutEffect(() => void document.getElementById(`go-${index}`)?.scrollIntoView({ block: "nearest" }), [index]);

  function onKeyDown(event: KeyboardEvent) {
    const chosen = found[index];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!chosen || belongsToIME(event) || (!step && event.key !== "Enter")) return;
    event.preventDefault();
    if (step) choose(found.at((index + step) % found.length)?.url ?? "");
    else go(chosen, event.shiftKey);
  }

  return (
    <div class="switcher stack">
      <label class="search">
        <Icon of={Search} />
        <input
          ref={input}
          type="text"
          autofocus
          role="combobox"
          aria-label="Find a session"
          aria-expanded="true"
          aria-controls="destinations"
          aria-activedescendant={found.length ? `go-${index}` : undefined}
          placeholder="Find a session"
          value={query}
          onInput={(event) => setQuery(event.currentTarget.value)}
          onKeyDown={onKeyDown}
        />
      </label>
      <div id="destinations" class="scroll" role="listbox" aria-label="Sessions and pages">
        {found.map((destination, at) => (
          <button
            key={destination.url}
            id={`go-${at}`}
            type="button"
            class="item"
            role="option"
            tabIndex={-1}
            aria-selected={at === index}
            onClick={(event) => go(destination, event.shiftKey)}
          >
            {destination.icon}
            <span class="clip">{destination.label}</span>
            <small class="clip">{destination.detail}</small>
          </button>
        ))}
      </div>
      <p class="hint">
        {found.length ? "Enter opens it. Shift+Enter opens it beside the others." : "Nothing matches."}
      </p>
    </div>
  );
}
