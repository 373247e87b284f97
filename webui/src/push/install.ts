import { effect } from "@preact/signals";
import { loginKey } from "../api/client";
import { navigate } from "../app/router";
import { link } from "../link/events";
import { toast } from "../ui/toast";
import { registerWorker, renewPush } from "./subscription";

/** The worker downloads the rest of the app, which must not compete with the first screen on a poor link. */
const afterConnectingMs = 2000;

export function installWorker(): void {
  if (location.search === "?fresh") history.replaceState(history.state, "", location.pathname);
  if (!("serviceWorker" in navigator)) return;
  const workers = navigator.serviceWorker;

  // Every connection looks for a new build, since upgrading the daemon breaks the previous one.
  let renewedFor = "";
  async function refresh() {
    await (await registerWorker()).update();
    // A subscription belongs to a login, so that ending the login stops its pushes.
    const key = loginKey.peek();
    if (renewedFor !== key) await renewPush();
    renewedFor = key;
  }
  effect(() => {
    if (!link.online.value) return;
    const timer = setTimeout(() => refresh().catch(console.warn), afterConnectingMs);
    return () => clearTimeout(timer);
  });

  const build = document.querySelector<HTMLMetaElement>("meta[name=agent-deck-build]")?.content;
  workers.addEventListener("message", ({ data }: MessageEvent<{ open?: string; build?: string }>) => {
    if (data.open) navigate(data.open);
    if (data.build && data.build !== build) {
      toast("Agent Deck has been updated.", { label: "Reload", run: () => location.reload() });
    }
  });
  workers.startMessages();
}
