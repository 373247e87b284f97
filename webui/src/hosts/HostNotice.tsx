import type { Session } from "../api/types";

export const HostNotice = (_: { session: Session; view: string }) => null;
