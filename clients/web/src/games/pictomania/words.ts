/** Every screen reads the round's words through these two functions. */

import type { PictomaniaPublic } from "@inktable/sdk";
import { inOwnLanguage } from "../../i18n/words";

/** The six lists, by symbol, in the player's language if the deck has it. The word with number n has index n - 1. */
export function listsOf(game: PictomaniaPublic): string[][] {
  return game.lists.map((list) => inOwnLanguage(list.words, list.translations));
}

/** The word that a symbol and a number pick, such as those of a hand. */
export function wordOf(game: PictomaniaPublic, { symbol, number }: { symbol: number; number: number }): string {
  return listsOf(game)[symbol]?.[number - 1] ?? "";
}
