/** A path is one segment of the URL. Its dots become commas, because a URL with a dot is taken for one of the app's files. */
const segment = (path: string) => encodeURIComponent(path).replaceAll(".", ",");

export const changesURL = (id: string) => `/review/${id}`;

export const diffURL = (id: string, path: string) => `/review/${id}/changes/${segment(path)}`;

/** `path` is absolute, or relative to the review's root. */
export const fileURL = (id: string, path = "") => `/review/${id}/files${path && `/${segment(path)}`}`;

export function parseReviewURL(url: string) {
  const [, , id = "", tab, ...rest] = url.split("/");
  let file = rest.join("/").replaceAll(",", ".");
  try {
    file = decodeURIComponent(file);
  } catch {
    // A stray % was meant as itself.
  }
  return { id, tab: tab === "files" ? "files" : "changes", file } as const;
}

export const baseName = (path: string) => path.slice(path.lastIndexOf("/") + 1);

export const parentOf = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf("/")));
