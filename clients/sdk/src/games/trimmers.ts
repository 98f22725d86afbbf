import type { Event } from "../gen/inktable/v1/game_pb.js";

/**
 * Functions that shorten an archive's event in place, before `Replay` sends it to `PlayBack`. Only a game with an event
 * that could outgrow a request needs one. `index.ts` fills the list.
 */
export const eventTrimmers: ((event: Event) => void)[] = [];
