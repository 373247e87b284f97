import { stored } from "../app/stored";
import { type Code, KeyHeader } from "./types";

export const apiRoot = "/api/v1";
const timeoutMs = 30_000;

/** Empty while this browser has no login. Every tab shares it. */
export const loginKey = stored("key", "");

/** `unreachable` is the one code that the daemon never sends: whether it got the request is unknown. */
export class ApiError extends Error {
  constructor(
    readonly code: Code | "unreachable",
    message: string,
  ) {
    super(message);
  }
}

export const unreachable = () => new ApiError("unreachable", "Can't reach your computer. Check the connection.");

export const hasCode = (error: unknown, ...codes: ApiError["code"][]) =>
  error instanceof ApiError && codes.includes(error.code);

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

let replacing: Promise<unknown> | null = null;

/** Forgets `key`, unless a newer login has replaced it meanwhile. */
export function endLogin(key: string): void {
  if (replacing) void replacing.then(() => endLogin(key));
  else loginKey.update((current) => (current === key ? "" : current));
}

/** Logs in afresh without leaving the page, though the old login's sockets may close before the new key arrives. */
export function replaceLogin(logIn: Promise<{ key: string }>): Promise<void> {
  const replaced = logIn.then(({ key }) => loginKey.set(key));
  const settle = () => {
    replacing = null;
  };
  replacing = replaced.then(settle, settle);
  return replaced;
}

export function headersFor(key: string): Record<string, string> {
  return { [KeyHeader]: key, "X-Tunnel-Skip-AntiPhishing-Page": "true" };
}

/** Anything but the daemon's JSON came from a relay or a captive portal, whatever its status. */
export function readReply<T>(status: number, text: string, key: string): T {
  if (status === 204) return undefined as T;
  let body: { code?: Code; message?: string } | null;
  try {
    body = JSON.parse(text);
  } catch {
    throw unreachable();
  }
  if (status < 300) return body as T;
  if (!body?.code || !body.message) throw unreachable();
  if (body.code === "login_required") endLogin(key);
  throw new ApiError(body.code, body.message.charAt(0).toUpperCase() + body.message.slice(1));
}

type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";

export async function request<Reply = void, Body = never>(method: Method, path: string, body?: Body): Promise<Reply> {
  const key = loginKey.peek();
  const [status, text] = await fetch(apiRoot + path, {
    method,
    headers: { ...headersFor(key), ...(body && { "Content-Type": "application/json" }) },
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(timeoutMs),
  })
    .then(async (reply) => [reply.status, await reply.text()] as const)
    .catch(() => Promise.reject(unreachable()));
  return readReply(status, text, key);
}

export const sessionPath = (id: string, rest = "") => `/sessions/${encodeURIComponent(id)}${rest}`;
