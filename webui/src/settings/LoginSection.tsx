import { loginKey, request } from "../api/client";
import { wantsPush } from "../app/preferences";
import { redirect } from "../app/router";
import { drafts } from "../compose/drafts";
import { outbox } from "../compose/outbox";
import { disablePush } from "../push/subscription";
import { openSheet, SheetForm } from "../ui/Sheet";
import { Section } from "./Section";

/** Unlike an expired login, this may be someone leaving a borrowed device, so nothing they wrote stays on it. */
async function logOut() {
  // The daemon drops this login's subscription anyway.
  await disablePush().catch(() => wantsPush.set(false));
  await request("POST", "/auth/logout");
  drafts.set({});
  outbox.set([]);
  loginKey.set("");
  redirect("/");
}

function confirmLogOut() {
  openSheet(
    "Log out?",
    <SheetForm verb="Log out" submit={logOut}>
      <p>Your agents keep running. This device stops getting notifications, and forgets drafts and unsent messages.</p>
    </SheetForm>,
  );
}

export function LoginSection() {
  return (
    <Section title="Login">
      <button type="button" class="button" onClick={confirmLogOut}>
        Log out
      </button>
    </Section>
  );
}
