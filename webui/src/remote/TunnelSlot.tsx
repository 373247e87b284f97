import { signal } from "@preact/signals";
import type { ComponentType } from "preact";
import { useEffect } from "preact/hooks";
import { status } from "../deck/sessions";
import { link } from "../link/events";

const notice = signal<ComponentType | null>(null);

async function load() {
  notice.value = (await import("./TunnelNotice")).TunnelNotice;
}

/** The deck's place for news of the tunnel. It is only a footnote, so it has no spinner and no error of its own. */
export function TunnelSlot() {
  const tunnel = status.value?.tunnel;
  const mayHaveNews = Boolean(tunnel?.problem || (tunnel?.url && tunnel.url !== location.origin));
  useEffect(() => void (mayHaveNews && load().catch(console.warn)), [mayHaveNews]);
  return mayHaveNews && link.online.value && notice.value ? <notice.value /> : null;
}
