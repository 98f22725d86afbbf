/** The games and their decks, as menus offer them. */

import { create, type DeckSummary, type GameSettings, type RoomSettings, RoomSettingsSchema } from "@inktable/sdk";
import { language, languageName, t } from "../i18n";
import { GAMES } from ".";
import type { Game, SettingsOf } from "./definition";

/** A new room's settings, with a deck in the player's language if the game has one. */
export function settingsFor(game: Game, overrides?: Partial<SettingsOf<Game>>): RoomSettings {
  const { name, deckLanguages, roomDefaults } = GAMES[game];
  const deck = `${name}-${deckLanguages?.includes(language) ? language : "en"}`;
  const chosen = { case: game, value: { ...roomDefaults, ...overrides } } as GameSettings["game"];
  return create(RoomSettingsSchema, { deck, game: { game: chosen } });
}

/** A game as a menu offers it: its value and its label. */
export function gameOption(game: Game): [string, string] {
  return [game, GAMES[game].shortTitle ?? GAMES[game].title];
}

export function isSketchbook(deck: DeckSummary): boolean {
  return deck.name.includes("-sketchbook");
}

export function deckLanguageName(deck: DeckSummary): string {
  return deck.otherLanguages.length > 0 ? t.multilingual : languageName(deck.language);
}

/** A shipped deck as a menu offers it: its name, and its label. */
export function deckOption(deck: DeckSummary): [string, string] {
  const name = deckLanguageName(deck);
  return [deck.name, isSketchbook(deck) ? t.sketchbook(name) : name];
}

/** A deck's label while only its name is known. A shipped deck's name is its game's and then its language. */
export function deckLabel(name: string): string {
  const tag = Object.values(GAMES)
    .map((game) => name.match(`^${game.name}-([a-z]{2})$`)?.[1])
    .find(Boolean);
  return tag ? languageName(tag) : name;
}
