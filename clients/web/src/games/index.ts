/** The registry of games. The rest of the app reaches a game only through it. */

import type { RoomSettings, View } from "@inktable/sdk";
import type { Game, GameDefinition } from "./definition";
import { noLimite } from "./no-limite";
import { pictomania } from "./pictomania";

/** A game that is added to the protos fails to compile here until it is listed. Menus keep this order. */
export const GAMES: Record<Game, GameDefinition> = {
  pictomania,
  noLimite,
} satisfies { [G in Game]: GameDefinition<G> };

export const ALL_GAMES = Object.keys(GAMES) as Game[];

// The lookups give undefined for a game that the server has gained since this page was loaded.

/** Looks a game up by the server's name for it. */
export function gameNamed(name: string | undefined): GameDefinition | undefined {
  return Object.values(GAMES).find((definition) => definition.name === name);
}

/** The game that a room or a tournament is set to play. */
export function gameOf(settings: RoomSettings | undefined): GameDefinition | undefined {
  const game = settings?.game?.game.case;
  return game && GAMES[game];
}

/** The game that a view shows, with its public state. After a game, the room may already be set to another. */
export function gameIn(view: View | undefined) {
  const game = view?.public?.game;
  return game?.case && { definition: GAMES[game.case], state: game.value };
}

/** How many rounds a view's game has, if that is fixed. */
export function roundCountOf(view: View | undefined): number | undefined {
  const game = gameIn(view);
  return game?.definition.roundCount?.(game.state);
}
