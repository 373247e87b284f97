// The account can be seen and changed only just after a login, so its sheets can ask for one part-way.
import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { hasCode, replaceLogin, request } from "../api/client";
import type { Credentials, LoggedIn } from "../api/types";
import { AccountName, CodeField, fieldsOf } from "../login/fields";
import { checkLogin } from "../login/state";
import { Problem } from "../ui/Empty";
import { openSheet } from "../ui/Sheet";
import { useAction } from "../ui/useAction";
import { PasskeyFirst, passwordButton } from "./PasskeyFirst";

/** Set while a change waits for a login. Calling it lets the change go on. */
const resume = signal<(() => void) | null>(null);

/** Counts the changes made from this page, so that the account is read again after each. */
export const changes = signal(0);

/** Makes a change from within an account sheet. If it is refused for an old login, it is repeated after a new one. */
export async function afresh<T>(change: () => Promise<T>, afterLogin = change): Promise<T> {
  const result = await change().catch(async (error) => {
    if (!hasCode(error, "fresh_login_required")) throw error;
    await new Promise<void>((resolve) => {
      resume.value = resolve;
    });
    resume.value = null;
    return afterLogin();
  });
  changes.value++;
  return result;
}

export function FreshLogin({ done }: { done: () => void }) {
  const [recovery, setRecovery] = useState(false);
  const accept = (reply: Promise<LoggedIn>) => replaceLogin(reply).then(done);
  const login = useAction((credentials: Credentials) =>
    accept(request<LoggedIn, Credentials>("POST", "/auth/login", credentials)),
  );
  // Another device may have added a passkey since this page was opened.
  useEffect(() => void checkLogin(), []);
  return (
    <form class="stack" onSubmit={(event) => login.onSubmit(event, fieldsOf(event))}>
      <p class="hint">Log in again to see or change how you log in. That lasts for five minutes.</p>
      <PasskeyFirst accept={accept} />
      <AccountName />
      <label class="field">
        Password
        <input name="password" type="password" autocomplete="current-password" required />
      </label>
      <CodeField label={recovery ? "Recovery code" : "Authenticator code"} recovery={recovery} />
      <Problem text={login.error} />
      <button type="submit" class={passwordButton.value} aria-disabled={login.busy}>
        Log in
      </button>
      <button type="button" class="button quiet" onClick={() => setRecovery(!recovery)}>
        {recovery ? "Use the authenticator" : "Use a recovery code"}
      </button>
    </form>
  );
}

/** Hides the sheet's own form during a login, and so keeps what was typed into it. */
function Interruptible({ children }: { children: ComponentChildren }) {
  useEffect(
    () => () => {
      resume.value = null;
    },
    [],
  );
  return (
    <>
      {resume.value && <FreshLogin done={resume.value} />}
      <div hidden={resume.value !== null}>{children}</div>
    </>
  );
}

export const openAccountSheet = (title: string, body: ComponentChildren) =>
  openSheet(title, <Interruptible>{body}</Interruptible>);
