import { hasCode } from "../api/client";
import { navigate } from "../app/router";
import { stored } from "../app/stored";
import { hasPasskey } from "../login/state";
import { toast, toastFailure } from "../ui/toast";
import { addPasskey, passkeysWorkHere } from "./webauthn";

const mostOffers = 3;
const offers = stored("passkeyOffers", 0);

async function accept() {
  toast("Adding a passkey…");
  try {
    await addPasskey();
    toast("Passkey added. Your next login is one tap.");
  } catch (error) {
    toastFailure(error);
    if (hasCode(error, "fresh_login_required")) navigate("/settings");
  }
}

/** Follows a login with the password, while it is still fresh enough to add one. */
export function offerPasskey(): void {
  const isRemote = location.protocol === "https:";
  if (!isRemote || !passkeysWorkHere || hasPasskey.peek() || offers.peek() >= mostOffers) return;
  offers.update((count) => count + 1);
  toast("Log in with one tap next time.", { label: "Add a passkey", run: accept });
}
