/** Picks the player's language among those of a deck. */

import type { Translation } from "@inktable/sdk";
import { language } from ".";

/** Whether two BCP 47 tags name one language, whatever their regions. */
export function isSameLanguage(one: string, other: string): boolean {
  return one.toLowerCase().split("-")[0] === other.toLowerCase().split("-")[0];
}

/** The words in the player's language if they are translated into it, and otherwise as they are. */
export function inOwnLanguage(words: string[], translations: Translation[]): string[] {
  return translations.find((each) => isSameLanguage(each.language, language))?.words ?? words;
}
