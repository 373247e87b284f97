import { computed, signal } from "@preact/signals";
import { endLogin, loginKey, request } from "../api/client";
import type { AuthState } from "../api/types";
import { path, redirect } from "../app/router";

/** The token of the one-time link that opened this page, until it has been dealt with. */
export const linkToken = signal("");
/** Shown once, between setup and the deck. */
export const recoveryCodes = signal<string[]>([]);
/** Whether the account has a passkey for this address. */
export const hasPasskey = signal(false);
const isSetUp = signal<boolean | null>(null);

/** What stands before the app. It never changes the URL, so a login ends where it began. */
export const gate = computed(() => {
  if (recoveryCodes.value.length > 0) return "recovery";
  if (path.value === "/pair") return "pair";
  // A key is trusted until the daemon refuses it, which lets the app open at once, and offline.
  if (loginKey.value && !linkToken.value) return "open";
  if (isSetUp.value === null) return "checking";
  if (!isSetUp.value) return "setup";
  return linkToken.value ? "link" : "login";
});

export function finishLogin(key: string): void {
  isSetUp.value = true;
  loginKey.set(key);
  dropLink();
}

export function dropLink(): void {
  linkToken.value = "";
  if (["/setup", "/login"].includes(path.peek())) redirect("/");
}

let checking = false;

export async function checkLogin(): Promise<void> {
  if (checking) return;
  checking = true;
  const key = loginKey.peek();
  try {
    const state = await request<AuthState>("GET", "/auth");
    isSetUp.value = state.setUp;
    hasPasskey.value = state.passkey === true;
    if (!state.loggedIn) endLogin(key);
  } catch {
    // Without an answer, the login form is the best guess, and it reports a dead link itself.
    isSetUp.value ??= path.peek() !== "/setup";
  } finally {
    checking = false;
  }
}

function takeLink() {
  if (!["/setup", "/login"].includes(location.pathname)) return;
  linkToken.value = location.hash.slice(1);
  if (!linkToken.value) dropLink();
}

takeLink();
addEventListener("hashchange", takeLink);
