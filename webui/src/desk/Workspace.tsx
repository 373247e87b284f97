import { Columns2 } from "lucide";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { isApple } from "../app/device";
import { redirect, routedSession, sessionURL } from "../app/router";
import { sessions, sessionWithId } from "../deck/sessions";
import { SessionPane } from "../session/SessionPane";
import { Empty } from "../ui/Empty";
import { dragType, mostPanes, openBeside, panes, replacePane, showInPane } from "./panes";

const carriesSession = (event: DragEvent) => event.dataTransfer?.types.includes(dragType) ?? false;

function useSessionDrag(): boolean {
  const [dragging, setDragging] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const options = { signal: listening.signal };
    addEventListener("dragenter", (event) => setDragging(carriesSession(event)), options);
    addEventListener("dragend", () => setDragging(false), options);
    addEventListener("drop", () => setDragging(false), options);
    return () => listening.abort();
  }, []);
  return dragging;
}

function DropTarget({ label, onSession }: { label: string; onSession: (id: string) => void }) {
  const [over, setOver] = useState(false);
  function onDragOver(event: DragEvent) {
    event.preventDefault();
    setOver(true);
  }
  function onDrop(event: DragEvent) {
    event.preventDefault();
    const id = event.dataTransfer?.getData(dragType) ?? "";
    if (sessionWithId(id)) onSession(id);
  }
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: each row's "Open beside" button does this without a mouse
    <div
      class="drop-target"
      data-over={over}
      onDragOver={onDragOver}
      onDragLeave={() => setOver(false)}
      onDrop={onDrop}
    >
      {label}
    </div>
  );
}

/** Not on focus: a closing dialog hands that back to the old pane, just as the switcher chooses a new one. */
function chosenByUse(id: string) {
  const choose = () => id !== routedSession.value?.id && redirect(sessionURL(id));
  return { onPointerDownCapture: choose, onKeyDownCapture: choose };
}

export function Workspace() {
  const focused = routedSession.value?.id;
  const dragging = useSessionDrag();
  const ids = panes.value;
  useLayoutEffect(() => void (focused && showInPane(focused)), [focused]);
  useEffect(() => {
    const alive = ids.filter((id) => id === focused || !sessions.value || sessionWithId(id));
    if (alive.length < ids.length) panes.set(alive);
  }, [sessions.value, focused]);

  return (
    <div class="workspace" data-panes={ids.length}>
      {ids.map((id) => (
        <div key={id} class="slot" data-session={id} data-focused={id === focused} {...chosenByUse(id)}>
          <SessionPane id={id} />
          {dragging && (
            <div class="drop-targets">
              <DropTarget label="Show here" onSession={(dropped) => replacePane(id, dropped)} />
              {ids.length < mostPanes && <DropTarget label="Open beside" onSession={openBeside} />}
            </div>
          )}
        </div>
      ))}
      {ids.length === 0 && (
        <div class="slot">
          <Empty icon={Columns2} title="Choose a session">
            <p>
              Click one in the deck, or drag up to {mostPanes} here to see them side by side.{" "}
              <kbd>{isApple ? "⌘K" : "Ctrl+K"}</kbd> reaches any of them.
            </p>
          </Empty>
          {dragging && (
            <div class="drop-targets">
              <DropTarget label="Show here" onSession={openBeside} />
            </div>
          )}
        </div>
      )}
    </div>
  );
}
