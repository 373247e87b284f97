import { computed } from "@preact/signals";
import { KeyRound } from "lucide";
import { request } from "../api/client";
import type { LoggedIn, PasskeyLogin } from "../api/types";
import { hasPasskey } from "../login/state";
import { Problem } from "../ui/Empty";
import { Icon } from "../ui/Icon";
import { useAction } from "../ui/useAction";
import { passkeysWorkHere, provePasskey } from "./webauthn";

const isOffered = computed(() => passkeysWorkHere && hasPasskey.value);

/** The class of the password form's button, which gives way to a passkey's. */
export const passwordButton = computed(() => (isOffered.value ? "button" : "button primary"));

/** Goes above a password form. `accept` is given the daemon's reply while it is still on its way. */
export function PasskeyFirst({ accept }: { accept: (reply: Promise<LoggedIn>) => Promise<void> }) {
  const login = useAction(async () => {
    const proof = await provePasskey();
    await accept(request<LoggedIn, PasskeyLogin>("POST", "/auth/passkey", proof));
  });
  if (!isOffered.value) return null;
  return (
    <>
      <button type="button" class="button primary passkey" aria-disabled={login.busy} onClick={() => login.run()}>
        <Icon of={KeyRound} />
        Log in with a passkey
      </button>
      <Problem text={login.error} />
      <p class="hint divider">or</p>
    </>
  );
}
