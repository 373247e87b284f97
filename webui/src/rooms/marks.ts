// What this device remembers of each room.
import { stored } from "../app/stored";

/** The number of the last message that was on screen, by room. */
export const lastRead = stored<Record<string, number>>("roomsRead", {});

export const roomDraftKey = (room: string) => `${room}/room`;
