import { pushDetails, wantsPush } from "../app/preferences";
import { disablePush, enablePush, pushObstacle, setPushDetails } from "../push/subscription";
import { Problem } from "../ui/Empty";
import { Toggle } from "../ui/fields";
import { useAction } from "../ui/useAction";
import { Section } from "./Section";

export function NotificationsSection() {
  const push = useAction((on: boolean) => (on ? enablePush() : disablePush()));
  const details = useAction(setPushDetails);
  const obstacle = pushObstacle();
  return (
    <Section title="Notifications">
      {obstacle ? (
        <p class="hint">{obstacle}</p>
      ) : (
        <Toggle checked={wantsPush.value === true} onToggle={push.run}>
          Notify this device
          <small>When a session needs you, finishes or exits. Mute one from its menu.</small>
        </Toggle>
      )}
      {!obstacle && wantsPush.value && (
        <Toggle checked={pushDetails.value} onToggle={details.run}>
          Show details
          <small>Puts the question or the last message on the lock screen.</small>
        </Toggle>
      )}
      <Problem text={push.error || details.error} />
    </Section>
  );
}
