import { useEffect, useState } from "preact/hooks";
import { offerPasskey } from "../account/offer";
import { PasskeyFirst, passwordButton } from "../account/PasskeyFirst";
import { request } from "../api/client";
import type { Credentials, LoggedIn } from "../api/types";
import { drafts } from "../compose/drafts";
import { outbox } from "../compose/outbox";
import { Problem } from "../ui/Empty";
import { useAction } from "../ui/useAction";
import { AccountName, CodeField, fieldsOf } from "./fields";
import { checkLogin, finishLogin } from "./state";

export function Login({ linkProblem }: { linkProblem: string }) {
  const [recovery, setRecovery] = useState(false);
  const login = useAction(async (credentials: Credentials) => {
    finishLogin((await request<LoggedIn, Credentials>("POST", "/auth/login", credentials)).key);
    offerPasskey();
  });
  // The login may have ended because of reset-auth, and then there is no password to ask for.
  useEffect(() => void checkLogin(), []);
  const hasUnsent = outbox.value.length > 0 || Object.keys(drafts.value).length > 0;

  return (
    <form class="stack" onSubmit={(event) => login.onSubmit(event, fieldsOf(event))}>
      <h1>Log in to Agent Deck</h1>
      {hasUnsent && <p class="hint">Your login has ended. What you were writing is kept.</p>}
      <PasskeyFirst accept={async (reply) => finishLogin((await reply).key)} />
      <AccountName />
      <label class="field">
        Password
        <input name="password" type="password" autocomplete="current-password" required />
      </label>
      <CodeField label={recovery ? "Recovery code" : "Authenticator code"} recovery={recovery} />
      <Problem text={login.error || (login.busy ? "" : linkProblem)} />
      <button type="submit" class={passwordButton.value} aria-disabled={login.busy}>
        Log in
      </button>
      <button type="button" class="button quiet" onClick={() => setRecovery(!recovery)}>
        {recovery ? "Use the authenticator" : "Use a recovery code"}
      </button>
      <p class="hint">
        Locked out? Run <code>agentdeck {location.protocol === "https:" ? "pair" : "open"}</code> on your computer.
      </p>
    </form>
  );
}
