/** What the app needs to know about a game. Each game's folder exports one `GameDefinition`. */

import type { Event, GameSettings, PrivateState, PublicState, Table } from "@inktable/sdk";
import type { ComponentChildren } from "preact";
import type { Language } from "../i18n";
import type { Cue } from "../sound";

/** A game's case in the protos' `oneof`s. */
export type Game = NonNullable<GameSettings["game"]["case"]>;

/** Maps each case of a generated `oneof` to its message. */
type Messages<Oneof extends { case: string | undefined; value?: unknown }> = {
  [Member in Oneof as NonNullable<Member["case"]>]: Member["value"];
};
export type SettingsOf<G extends Game> = Messages<GameSettings["game"]>[G];
type PublicOf<G extends Game> = Messages<PublicState["game"]>[G];
type EventOf<G extends Game> = Messages<Event["kind"]>[G];

/** Only `name`, `title`, `texts` and `Screen` are required. */
export interface GameDefinition<G extends Game = Game> {
  /** The server's name for the game, as in decks, queues and leaderboards. */
  name: string;
  title: string;
  /** The game's texts in the player's language: see `translated`. */
  texts: GameTexts;
  /** Shows a running game to a player, a spectator or the table view. `useGame` gives the seat and `play`. */
  Screen(props: ScreenProps<G>): ComponentChildren;

  /** The title in drop-down menus, if `title` is too long for them. */
  shortTitle?: string;
  /** The picture above the game on the home page: an `<svg class="cover">`. */
  Cover?(): ComponentChildren;
  /** A reminder under the steps of "How to play". */
  howToNote?: string;
  /** The languages that have a shipped deck called `<name>-<language>`. By default only English, the fallback. */
  deckLanguages?: Language[];
  /** Where a new room's settings differ from the server's defaults. */
  roomDefaults?: Partial<SettingsOf<G>>;
  /** The game's own fields in the lobby's settings. */
  SettingsFields?(props: FieldsProps<G>): ComponentChildren;
  /** Choices that each player makes in the lobby, shown under the seats. */
  PlayerOptions?(): ComponentChildren;
  /** What an imported list holds, and how many it needs. Without it the app offers only the shipped decks. */
  ownList?: { of: "words" | "lists"; fewest: number };
  /** How many bots "Play with bots" adds. Without it the app offers no bots for this game. */
  botCount?: number;
  /** Whether the app offers quick match for this game. */
  quickMatch?: boolean;
  /** The game's options in the form for a new tournament. Without them the form does not offer this game. */
  tournament?: TournamentOptions<G>;

  /** How many rounds the game has, if that is fixed. */
  roundCount?(game: PublicOf<G>): number | undefined;
  /** The page scrolls back to the top whenever this value changes. */
  phase?(game: PublicOf<G>): number;
  /** The game-clock time that the countdown runs to, if that is not the table's next deadline. */
  countdownEndMs?(game: PublicOf<G>): number | undefined;
  /** Whether these seats are enough to play, as the server's `Rules.enough` says. By default two are. */
  isEnough?(table: Table, seats: number[]): boolean;
  /** Says what the winner did, in a game that ended with the cause GOAL_REACHED. */
  explainGoal?(winner: string): string;
  /** Says why the side `ahead`, called `name`, ranks above the side `behind`, which has the same score. */
  explainTie?(game: PublicOf<G>, ahead: number, behind: number, name: string): string;
  /** The sound that an event makes. */
  cue?(event: EventOf<G>): Cue | undefined;
  /** Keeps `Screen` up after a completed game, in place of the results, until it calls `onEndingSeen`. */
  showsEnding?: boolean;
  /** Loads the game's part of the replay viewer. Without it a replay shows `Screen`, and then the standings. */
  loadReplay?(): Promise<GameReplay<G>>;
}

export interface GameTexts {
  /** A sentence or two for the home page. */
  pitch: string;
  /** Such as "3 to 6 players". */
  playerRange: string;
  /** The steps of "How to play". */
  howTo: string[];
  /** What to paste as the host's own words, in a game that has `ownList`. */
  pasteHint?: string;
}

export interface ScreenProps<G extends Game> {
  game: PublicOf<G>;
  /** Goes on to the results, in a game that sets `showsEnding`. */
  onEndingSeen(): void;
}

export interface FieldsProps<G extends Game> {
  settings: SettingsOf<G>;
  set(fields: Partial<SettingsOf<G>>): void;
}

/** The numbers that a menu offers, and the one that it starts at. */
export interface NumberChoice {
  options: number[];
  initial: number;
}

export interface TournamentOptions<G extends Game> {
  /** Players at a table, or teams if there is a `teamSize`. */
  tableSize: NumberChoice;
  /** Players in a team. Set it only for a game whose competitors are teams. */
  teamSize?: NumberChoice;
  /** Settings applied over `roomDefaults`. Every setting that `Fields` shows needs a value here. */
  defaults?: Partial<SettingsOf<G>>;
  /** The game's own fields under "More options". */
  Fields?(props: FieldsProps<G>): ComponentChildren;
}

/** Each seat's private state, or undefined for a seat whose secrets the replay hides. */
export type Secrets = (PrivateState | undefined)[];

export interface GameReplay<G extends Game = Game> {
  /** Shows one moment of a replay, the ending included, in place of `Screen`. */
  Stage?(props: { game: PublicOf<G>; secrets: Secrets }): ComponentChildren;
  /** Merges the visible secrets into the `view.private` that the screens read. By default they get none. */
  mergeSecrets?(secrets: Secrets): PrivateState;
  /** Labels an event that is worth jumping to. It must not give away what `context.seat` was not told. */
  marker?(event: EventOf<G>, context: MarkerContext<G>): MarkerLabel | undefined;
  /** The words that a seat drew this round, as far as the public state and the visible secrets tell. */
  wordsDrawn?(game: PublicOf<G>, secrets: Secrets, seat: number): string[];
  /** The typed guess that an event holds, if any. The console lists them, so that a moderator can take one down. */
  typedGuess?(event: EventOf<G>): TypedGuess | undefined;
}

export interface TypedGuess {
  id: number;
  seat: number;
  text: string;
  withheld: boolean;
}

/** The version of the game that an event belongs to. */
export interface MarkerContext<G extends Game> {
  game: PublicOf<G>;
  table: Table;
  /** All of the version's events that are the game's own. */
  events: EventOf<G>[];
  /** The seat whose point of view is shown. Undefined shows everything. */
  seat: number | undefined;
  nameOf(seat: number): string;
  /** Whether the viewer has hidden a player, whose words a label must then leave out. */
  isHidden(playerId: string): boolean;
}

export interface MarkerLabel {
  label: string;
  /** Marks a right guess with a tick. */
  won?: boolean;
}
