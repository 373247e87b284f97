import { Compass } from "lucide";
import type { ComponentType } from "preact";
import { Empty } from "../ui/Empty";
import { lazy } from "./lazy";
import { Link } from "./router";

/** The pages besides the deck and its sessions, by the first part of the URL. Each reads the rest itself. */
const pages: Record<string, ComponentType> = {
  "/new": lazy(async () => (await import("../start/NewSessionPage")).NewSessionPage),
  "/presets": lazy(async () => (await import("../presets/PresetsPage")).PresetsPage),
  "/history": lazy(async () => (await import("../history/HistoryPage")).HistoryPage),
  "/tasks": lazy(async () => (await import("../tasks/TasksPage")).TasksPage),
  "/rooms": lazy(async () => (await import("../rooms/RoomsPage")).RoomsPage),
  "/review": lazy(async () => (await import("../review/ReviewPage")).ReviewPage),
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

export const pageAt = (path: string) => pages[`/${path.split("/")[1]}`] ?? NotFound;
