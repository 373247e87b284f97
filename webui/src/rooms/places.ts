import { redirect } from "../app/router";

/** A room's page, and also its route in the API. */
export const roomPath = (id: string, rest = "") => `/rooms/${encodeURIComponent(id)}${rest}`;

/** Goes back if that leads there, so that the phone's own Back doesn't retrace every visit. */
export function returnTo(path: string): void {
  if (history.state?.cameFrom === path) history.back();
  else redirect(path);
}
