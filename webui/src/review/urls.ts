// A path is one escaped segment of the URL, so that any file name survives a reload.

export const changesURL = (id: string) => `/review/${id}`;

export const diffURL = (id: string, path: string) => `/review/${id}/changes/${encodeURIComponent(path)}`;

/** `path` is absolute, or relative to the review's root. */
export const fileURL = (id: string, path = "") => `/review/${id}/files${path && `/${encodeURIComponent(path)}`}`;
