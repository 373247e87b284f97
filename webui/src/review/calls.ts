import { apiRoot, headersFor, loginKey, readReply, request, unreachable } from "../api/client";

type Query = Record<string, string | number | undefined>;

function reviewPath(id: string, part: string, query: Query) {
  const pairs = Object.entries(query).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return `/review/${id}/${part}?${new URLSearchParams(pairs)}`;
}

export const read = <Reply>(id: string, part: "changes" | "diff" | "files", query: Query) =>
  request<Reply>("GET", reviewPath(id, part, query));

/**
 * Fetches a file, which an <img> or a <video> can't do itself, since it can't send the login key.
 * The blob has the caller's type, never one that the file chose: an HTML or SVG blob would run as the app.
 */
export async function fetchFile(id: string, part: "content" | "pdf", query: Query, type: string, signal?: AbortSignal) {
  const key = loginKey.peek();
  const lost = () => Promise.reject(unreachable());
  const reply = await fetch(apiRoot + reviewPath(id, part, query), {
    method: part === "pdf" ? "POST" : "GET",
    headers: headersFor(key),
    signal,
  }).catch(lost);
  if (reply.headers.get("Content-Disposition") !== "attachment") {
    readReply(reply.status, await reply.text().catch(lost), key);
    throw unreachable();
  }
  return new Blob([await reply.blob().catch(lost)], { type });
}
