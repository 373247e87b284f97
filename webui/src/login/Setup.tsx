import { request } from "../api/client";
import type { Credentials, Enrolment, LinkToken, LoggedIn, Setup as SetupRequest } from "../api/types";
import { CopyButton } from "../ui/Copy";
import { Loading, Problem } from "../ui/Empty";
import { useAction, useLoaded } from "../ui/useAction";
import { AccountName, CodeField, fieldsOf } from "./fields";
import { finishLogin, recoveryCodes } from "./state";

const shortestPassword = 10;

function HowToGetALink() {
  return (
    <p class="hint">
      Setup needs a one-time link. Run <code>agentdeck open</code> on your computer, and open the link there.
    </p>
  );
}

function SetupForm({ token }: { token: string }) {
  const enrolment = useLoaded(() => request<Enrolment, LinkToken>("POST", "/auth/enrolment", { token }));
  const setup = useAction(async (credentials: Credentials) => {
    const login = await request<LoggedIn, SetupRequest>("POST", "/auth/setup", { token, ...credentials });
    recoveryCodes.value = login.recoveryCodes ?? [];
    finishLogin(login.key);
  });

  if (enrolment.error) {
    return (
      <>
        <Problem text={enrolment.error} retry={enrolment.retry} />
        <HowToGetALink />
      </>
    );
  }
  if (!enrolment.value) return <Loading />;
  const { qr, secret, uri } = enrolment.value;
  return (
    <form class="stack" onSubmit={(event) => setup.onSubmit(event, fieldsOf(event))}>
      <p class="hint">This login can run anything on your computer, so it takes a password and a code.</p>
      <AccountName />
      <label class="field">
        Password ({shortestPassword} characters or more)
        <input name="password" type="password" autocomplete="new-password" minLength={shortestPassword} required />
      </label>
      <div class="field">
        Scan this with an authenticator app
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
      </div>
      <CodeField label="Code from the app" />
      <Problem text={setup.error} />
      <button type="submit" class="button primary" aria-disabled={setup.busy}>
        Finish setup
      </button>
    </form>
  );
}

export function Setup({ token }: { token: string }) {
  return (
    <>
      <h1>Set up Agent Deck</h1>
      {token ? <SetupForm token={token} /> : <HowToGetALink />}
    </>
  );
}
