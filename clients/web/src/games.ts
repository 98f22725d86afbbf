/** The two games, as the home page and a room's settings offer them. */

import { create, type DeckSummary, type RoomSettings, RoomSettingsSchema } from "@inktable/sdk";
import { language, languageName, t } from "./i18n";

export type Game = "pictomania" | "noLimite";

export const GAMES: Game[] = ["pictomania", "noLimite"];
export const TITLES = { pictomania: "Pictomania", noLimite: "Imagem & Ação: No Limite" };
/** As decks name the games. */
export const DECK_GAMES = { pictomania: "pictomania", noLimite: "no-limite" };

export function gameNamed(name: string): Game {
  return name === DECK_GAMES.noLimite ? "noLimite" : "pictomania";
}

// Long enough to turn six piles over. It ends sooner when everyone is ready.
const REVEAL_MS = 50_000;

/** A new room's settings, with a deck in the player's language if the game has one. */
export function settingsFor(game: Game): RoomSettings {
  const deck = `${DECK_GAMES[game]}-${game === "noLimite" && language === "it" ? "en" : language}`;
  return game === "pictomania"
    ? create(RoomSettingsSchema, { deck, game: { game: { case: game, value: { revealMs: REVEAL_MS } } } })
    : create(RoomSettingsSchema, { deck, game: { game: { case: game, value: {} } } });
}

export function isSketchbook(deck: DeckSummary): boolean {
  return deck.name.includes("-sketchbook-");
}

/** A shipped deck as a menu offers it: its name, and its label. */
export function deckOption(deck: DeckSummary): [string, string] {
  const name = languageName(deck.language);
  return [deck.name, isSketchbook(deck) ? t.sketchbook(name) : name];
}
