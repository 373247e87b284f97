// Tells the daemon when a person, rather than an open tab, is here.
import { effect, signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { request } from "../api/client";
import { ViewingSeconds } from "../api/types";
import { link, tellDaemon } from "./events";

const gestures = ["pointerdown", "keydown", "wheel", "input"];
const attentionMs = 45_000;
const activityEveryMs = 60_000;

const shown = signal<string[]>([]);
const attentive = signal(true);

/** Counts the session as looked at for as long as the caller is on screen and someone is using the page. */
export function useViewing(id: string): void {
  useEffect(() => {
    shown.value = [...shown.value, id];
    return () => {
      shown.value = shown.value.filter((other) => other !== id);
    };
  }, [id]);
}

function trackAttention() {
  let timer: number | undefined;
  function lose() {
    attentive.value = false;
  }
  function renew() {
    attentive.value = true;
    clearTimeout(timer);
    timer = window.setTimeout(lose, attentionMs);
  }
  for (const gesture of gestures) addEventListener(gesture, renew, { capture: true, passive: true });
  addEventListener("focus", renew);
  addEventListener("blur", lose);
  document.addEventListener("visibilitychange", () => (document.visibilityState === "visible" ? renew() : lose()));
  renew();
}

function keepLoginAlive() {
  let reportedAt = 0;
  function report(event: Event) {
    if (!event.isTrusted || !link.online.peek() || Date.now() - reportedAt < activityEveryMs) return;
    reportedAt = Date.now();
    // Nothing is lost if this fails: a gesture in the next minute reports again.
    request("POST", "/auth/activity").catch(() => {});
  }
  for (const gesture of gestures) addEventListener(gesture, report, { capture: true, passive: true });
}

export function reportPresence(): void {
  trackAttention();
  keepLoginAlive();
  effect(() => {
    if (!link.online.value) return;
    const sessions = attentive.value ? shown.value : [];
    const report = () => tellDaemon({ type: "viewing", sessions });
    report();
    if (sessions.length === 0) return;
    const timer = setInterval(report, (ViewingSeconds * 1000) / 2);
    return () => clearInterval(timer);
  });
}
