import { defaultView, type Theme, theme, type View } from "../app/preferences";
import { Choice } from "../ui/fields";
import { Section } from "./Section";

const themes: [Theme, string][] = [
  ["system", "System"],
  ["light", "Light"],
  ["dark", "Dark"],
];

const views: [View, string][] = [
  ["chat", "Chat"],
  ["terminal", "Terminal"],
];

export function DeviceSection() {
  return (
    <Section title="This device">
      <Choice legend="Theme" value={theme.value} options={themes} onChoose={theme.set} />
      <Choice legend="New sessions open in" value={defaultView.value} options={views} onChoose={defaultView.set} />
    </Section>
  );
}
