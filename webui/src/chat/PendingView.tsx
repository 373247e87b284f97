import { CircleAlert, Clock, Paperclip } from "lucide";
import { useState } from "preact/hooks";
import { CopyButton } from "../ui/Copy";
import { TextBox } from "../ui/fields";
import { Icon } from "../ui/Icon";
import { openSheet, SheetForm } from "../ui/Sheet";
import { toastFailure } from "../ui/toast";
import { useAction } from "../ui/useAction";
import { peerHeading } from "./MessageView";
import { editPending, type Pending } from "./pending";

interface Props {
  session: string;
  pending: Pending;
}

function Editor({ session, pending }: Props) {
  const [text, setText] = useState(pending.text);
  const required = pending.attachments.length === 0;
  return (
    <SheetForm verb="Save" submit={() => editPending(session, pending.id, text)}>
      <TextBox aria-label="Message text" autofocus required={required} value={text} onText={setText} />
    </SheetForm>
  );
}

export function PendingView({ session, pending }: Props) {
  const { text, attachments, status, wentWrong, editable, sendAgain, remove } = pending;
  const action = useAction((work: () => Promise<unknown>) => work().catch(toastFailure));
  const edit = async () => openSheet("Edit message", <Editor session={session} pending={pending} />);
  const button = (label: string, work?: () => Promise<unknown>) =>
    work && (
      <button type="button" class="button quiet" aria-disabled={action.busy} onClick={() => action.run(work)}>
        {label}
      </button>
    );

  return (
    <article class={`message pending ${pending.fromPeer ? "peer" : "user"}`} aria-label="Pending message">
      <div class="bubble-row">
        <p class="bubble">
          {pending.fromPeer && <b>{peerHeading(pending.peer)}</b>}
          {text}
          {attachments.map(({ id, name }) => (
            <small key={id}>
              <Icon of={Paperclip} /> {name}
            </small>
          ))}
        </p>
        {wentWrong && <CopyButton text={text} label="Copy message" />}
      </div>
      <footer>
        <span class={wentWrong ? "failed" : ""}>
          <Icon of={wentWrong ? CircleAlert : Clock} /> {status}
        </span>
        {button("Send again", sendAgain)}
        {button("Edit", editable ? edit : undefined)}
        {button(wentWrong ? "Dismiss" : "Cancel", remove)}
      </footer>
    </article>
  );
}
