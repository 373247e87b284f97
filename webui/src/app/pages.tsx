import { Compass } from "lucide";
import type { ComponentType } from "preact";
import { Empty } from "../ui/Empty";
import { lazy } from "./lazy";
import { Link } from "./router";

/** The pages besides the deck and its sessions, by URL. */
const pages: Record<string, ComponentType> = {
  "/new": lazy(async () => (await import("../start/NewSessionPage")).NewSessionPage),
  "/settings": lazy(async () => (await import("../settings/SettingsPage")).SettingsPage),
};

function NotFound() {
  return (
    <Empty icon={Compass} title="There is no such page">
      <Link to="/" class="button primary">
        Go to the deck
      </Link>
    </Empty>
  );
}

export const pageAt = (path: string) => pages[path] ?? NotFound;
