// The sheets that replace the password, the authenticator and the recovery codes.
import { useRef, useState } from "preact/hooks";
import { request } from "../api/client";
import type { Enrolment, PasswordChange, RecoveryCodes, TOTPChange } from "../api/types";
import { AccountName, CodeField } from "../login/fields";
import { recoveryCodes } from "../login/state";
import { CopyButton } from "../ui/Copy";
import { Loading, Problem } from "../ui/Empty";
import { SheetForm } from "../ui/Sheet";
import { toast } from "../ui/toast";
import { useLoaded } from "../ui/useAction";
import { afresh } from "./fresh";

const shortestPassword = 10;

export function ChangePassword() {
  const [current, setCurrent] = useState("");
  const [next, setNext] = useState("");
  async function submit() {
    await afresh(() => request<void, PasswordChange>("PUT", "/account/password", { current, new: next }));
    toast("The password was changed.");
  }
  return (
    <SheetForm verb="Change password" submit={submit}>
      <p class="hint">Every other browser is logged out and stops getting notifications. Passkeys keep working.</p>
      <AccountName />
      <label class="field">
        Current password
        <input
          type="password"
          autocomplete="current-password"
          required
          onInput={(event) => setCurrent(event.currentTarget.value)}
        />
      </label>
      <label class="field">
        New password ({shortestPassword} characters or more)
        <input
          type="password"
          autocomplete="new-password"
          minLength={shortestPassword}
          required
          onInput={(event) => setNext(event.currentTarget.value)}
        />
      </label>
    </SheetForm>
  );
}

export function ReplaceAuthenticator() {
  const enrolment = useLoaded(() => afresh(() => request<Enrolment>("POST", "/account/totp/enrolment")));
  const fields = useRef<HTMLDivElement>(null);

  /** A key belongs to the login that asked for it. */
  function startOver(): never {
    enrolment.retry();
    throw new Error("Logging in again made a new key. Scan this one instead.");
  }
  async function submit() {
    const code = fields.current?.querySelector("input")?.value.replace(/\s/g, "") ?? "";
    await afresh(() => request<void, TOTPChange>("PUT", "/account/totp", { code }), startOver);
    toast("The authenticator was replaced.");
  }

  if (enrolment.error) return <Problem text={enrolment.error} retry={enrolment.retry} />;
  if (!enrolment.value) return <Loading />;
  const { qr, secret, uri } = enrolment.value;
  return (
    <SheetForm verb="Replace" submit={submit}>
      <p class="hint">Scan this with an authenticator app. Replacing the old one logs out every other browser.</p>
      <div class="enrolment">
        <a href={uri}>
          <img src={qr} alt="QR code for an authenticator app" width="196" height="196" />
        </a>
        <div>
          <p class="hint">Or enter this key:</p>
          <code data-testid="secret">{secret.replace(/.{4}(?=.)/g, "$& ")}</code>
          <CopyButton text={secret} label="Copy the key" />
        </div>
      </div>
      <div ref={fields}>
        <CodeField label="Code from the app" />
      </div>
    </SheetForm>
  );
}

export function ReplaceRecoveryCodes() {
  async function submit() {
    // They get the whole screen, as after setup, where no stray tap on a backdrop can lose them.
    recoveryCodes.value = (await afresh(() => request<RecoveryCodes>("POST", "/account/recovery-codes"))).codes;
  }
  return (
    <SheetForm verb="Make new codes" submit={submit}>
      <p>You get ten new codes, shown once. The old ones stop working.</p>
    </SheetForm>
  );
}
