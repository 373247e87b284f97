// Safari before 18.4 can't parse or produce WebAuthn's JSON, so the conversions are made here.
import { request } from "../api/client";
import type { NewPasskey, Passkey, PasskeyLogin, PasskeyOptions } from "../api/types";
import { hasPasskey } from "../login/state";

/** A passkey can't belong to an IP address. */
export const passkeysWorkHere = "PublicKeyCredential" in window && !/^[\d.]+$|:/.test(location.hostname);

const decode = (text: string) =>
  Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (char) => char.charCodeAt(0));

const encode = (bytes: ArrayBuffer) =>
  btoa(String.fromCharCode(...new Uint8Array(bytes)))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");

async function optionsFrom<Options>(path: string): Promise<Options> {
  return (await request<PasskeyOptions>("POST", path)).publicKey as Options;
}

/** A browser's own words for these are written for developers. */
function explain(error: unknown): never {
  const name = error instanceof DOMException ? error.name : "";
  if (name === "InvalidStateError") throw new Error("This device already has a passkey for this address.");
  if (name === "NotAllowedError") throw new Error("The passkey was cancelled, or this device can't use one here.");
  throw error;
}

function wire({ id, rawId, type }: PublicKeyCredential, response: object) {
  return { id, rawId: encode(rawId), type, response };
}

/** Asks the owner for a passkey, and returns the proof to log in with. */
export async function provePasskey(): Promise<PasskeyLogin> {
  const { challenge, rpId, timeout } =
    await optionsFrom<PublicKeyCredentialRequestOptionsJSON>("/auth/passkey/options");
  const credential = (await navigator.credentials
    .get({ publicKey: { challenge: decode(challenge), rpId, timeout, userVerification: "required" } })
    .catch(explain)) as PublicKeyCredential;
  const signed = credential.response as AuthenticatorAssertionResponse;
  return {
    credential: wire(credential, {
      clientDataJSON: encode(signed.clientDataJSON),
      authenticatorData: encode(signed.authenticatorData),
      signature: encode(signed.signature),
      userHandle: signed.userHandle && encode(signed.userHandle),
    }),
  };
}

/** Without a name, it is named after the browser. */
export async function addPasskey(name = ""): Promise<void> {
  const options = await optionsFrom<PublicKeyCredentialCreationOptionsJSON>("/account/passkeys/options");
  const { rp, user, pubKeyCredParams, authenticatorSelection, timeout, excludeCredentials = [] } = options;
  const publicKey: PublicKeyCredentialCreationOptions = {
    rp,
    pubKeyCredParams,
    authenticatorSelection,
    timeout,
    challenge: decode(options.challenge),
    user: { ...user, id: decode(user.id) },
    excludeCredentials: excludeCredentials.map(({ id }) => ({ type: "public-key", id: decode(id) })),
  };
  const created = (await navigator.credentials.create({ publicKey }).catch(explain)) as PublicKeyCredential;
  const attested = created.response as AuthenticatorAttestationResponse;
  const credential = wire(created, {
    clientDataJSON: encode(attested.clientDataJSON),
    attestationObject: encode(attested.attestationObject),
    transports: attested.getTransports(),
  });
  await request<Passkey, NewPasskey>("POST", "/account/passkeys", { name, credential });
  hasPasskey.value = true;
}
