import { useSignalEffect } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { Deck } from "../deck/Deck";
import { gate } from "../login/state";
import { SessionPane } from "../session/SessionPane";
import { Loading } from "../ui/Empty";
import { closeSheet, openSheet, SheetHost } from "../ui/Sheet";
import { Toasts } from "../ui/toast";
import { isDesktop, isSwitcherKey } from "./device";
import { lazy } from "./lazy";
import { pageAt } from "./pages";
import { path, routedSession } from "./router";

const Gate = lazy(async () => (await import("../login/Gate")).Gate);
const Workspace = lazy(async () => (await import("../desk/Workspace")).Workspace);
const Switcher = lazy(async () => (await import("../desk/Switcher")).Switcher);

function PhoneLayout() {
  const session = routedSession.value;
  const Page = path.value === "/" ? Deck : pageAt(path.value);
  return <main class="screen">{session ? <SessionPane key={session.id} id={session.id} /> : <Page />}</main>;
}

function DesktopLayout() {
  const Page = path.value === "/" || routedSession.value ? Workspace : pageAt(path.value);
  // The switcher must be there for the first letter typed after its shortcut.
  useEffect(() => void Switcher.preload(), []);
  return (
    <div class="desktop">
      <nav class="screen sidebar" aria-label="Deck">
        <Deck />
      </nav>
      <main class="screen">
        <Page />
      </main>
    </div>
  );
}

function LoggedIn() {
  useSignalEffect(() => {
    void path.value;
    return closeSheet;
  });
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      if (!isSwitcherKey(event)) return;
      event.preventDefault();
      openSheet("Go to", <Switcher />);
    }
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);
  return (
    <>
      {isDesktop.value ? <DesktopLayout /> : <PhoneLayout />}
      <SheetHost />
    </>
  );
}

export function App() {
  return (
    <>
      {gate.value === "open" ? (
        <LoggedIn />
      ) : (
        <main class="screen">{gate.value === "checking" ? <Loading /> : <Gate />}</main>
      )}
      <Toasts />
    </>
  );
}
