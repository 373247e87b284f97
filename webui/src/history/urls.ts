/** A conversation's page, and also its place in the API. */
export const conversationURL = (id: string) => `/history/${encodeURIComponent(id)}`;

/** The id in a page's path, or "" for the list. */
export function conversationAt(path: string): string {
  const id = path.split("/")[2] ?? "";
  try {
    return decodeURIComponent(id);
  } catch {
    // A mistyped link, which the daemon will say it doesn't know.
    return id;
  }
}
