// A path is one escaped segment of the URL, so that any file name survives a reload.

export const changesURL = (id: string) => `/review/${id}`;

export const diffURL = (id: string, path: string) => `/review/${id}/changes/${encodeURIComponent(path)}`;

/** `path` is absolute, or relative to the review's root. */
export const fileURL = (id: string, path = "") => `/review/${id}/files${path && `/${encodeURIComponent(path)}`}`;

export function parseReviewURL(url: string) {
  const [, , id = "", tab, ...rest] = url.split("/");
  let file = rest.join("/");
  try {
    file = decodeURIComponent(file);
  } catch {
    // A stray % was meant as itself.
  }
  return { id, tab: tab === "files" ? "files" : "changes", file } as const;
}

export const baseName = (path: string) => path.slice(path.lastIndexOf("/") + 1);

export const parentOf = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf("/")));
