import { AccountSections } from "../account/AccountSections";
import { Link } from "../app/router";
import { status } from "../deck/sessions";
import { RemoteSection } from "../remote/RemoteAccess";
import { ServiceSection } from "../remote/ServiceSection";
import { Page } from "../ui/Page";
import { DeviceSection } from "./DeviceSection";
import { LoginSection } from "./LoginSection";
import { NotificationsSection } from "./NotificationsSection";
import { Section } from "./Section";

export function SettingsPage() {
  return (
    <Page title="Settings">
      <NotificationsSection />
      <DeviceSection />
      <Section title="Sessions">
        <Link to="/presets" class="button">
          Presets
        </Link>
        <Link to="/review" class="button">
          Worktrees
        </Link>
      </Section>
      <RemoteSection />
      <AccountSections />
      <ServiceSection />
      <LoginSection />
      <a class="button quiet" href="/licences.txt" target="_blank" rel="noopener">
        Agent Deck {status.value?.version} · Licences
      </a>
    </Page>
  );
}
