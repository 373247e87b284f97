import { KeyRound, Plus, Trash2 } from "lucide";
import { useState } from "preact/hooks";
import { request } from "../api/client";
import { MaxNameRunes, type Passkey } from "../api/types";
import { Icon, IconButton } from "../ui/Icon";
import { SheetForm } from "../ui/Sheet";
import { afresh, openAccountSheet } from "./fresh";
import { ListSection, when } from "./ListSection";
import { addPasskey, passkeysWorkHere } from "./webauthn";

function AddPasskey() {
  const [name, setName] = useState("");
  return (
    <SheetForm verb="Add" submit={() => afresh(() => addPasskey(name))}>
      <p class="hint">It replaces the password and the code, and works only at {location.hostname}.</p>
      <label class="field">
        Name (optional)
        <input type="text" maxLength={MaxNameRunes} onInput={(event) => setName(event.currentTarget.value)} />
      </label>
    </SheetForm>
  );
}

function confirmRemoval({ id, name }: Passkey) {
  openAccountSheet(
    "Remove this passkey?",
    <SheetForm verb="Remove" danger submit={() => afresh(() => request("DELETE", `/account/passkeys/${id}`))}>
      <p>“{name}” stops working, and other browsers that logged in with it are logged out.</p>
    </SheetForm>,
  );
}

export function Passkeys({ passkeys }: { passkeys: Passkey[] }) {
  return (
    <ListSection title="Passkeys">
      {passkeys.map((passkey) => (
        <div key={passkey.id} class="item entry">
          <Icon of={KeyRound} />
          <span>
            {passkey.name}
            <small>{passkey.usedAt ? `Used ${when(passkey.usedAt)}` : `Added ${when(passkey.createdAt)}`}</small>
            {passkey.host !== location.hostname && <small>For {passkey.host}</small>}
          </span>
          <IconButton icon={Trash2} label={`Remove ${passkey.name}`} onClick={() => confirmRemoval(passkey)} />
        </div>
      ))}
      {passkeysWorkHere ? (
        <button type="button" class="item" onClick={() => openAccountSheet("Add a passkey", <AddPasskey />)}>
          <Icon of={Plus} class="accent" />
          <span class="accent">
            Add a passkey
            {passkeys.length === 0 && <small>Log in with one tap, by face or fingerprint.</small>}
          </span>
        </button>
      ) : (
        <p class="item entry hint">To add one, open the deck by name, such as localhost, in a browser with passkeys.</p>
      )}
    </ListSection>
  );
}
