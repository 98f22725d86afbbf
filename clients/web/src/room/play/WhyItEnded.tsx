import { EndCause, Outcome, RemovalCause, type Table } from "@inktable/sdk";
import { useContext } from "preact/hooks";
import { GamesContext } from "../../games/context";
import type { GameDefinition } from "../../games/definition";
import { useGame } from "../context";
import { texts } from "./texts";

type Game = ReturnType<typeof useGame>;

/** Says how a player went out of the game, by the cause. */
export const DEPARTURES: Partial<Record<RemovalCause, (name: string) => string>> = {
  [RemovalCause.LEFT]: texts.left,
  [RemovalCause.REMOVED]: texts.removed,
  [RemovalCause.FORFEITED]: texts.forfeited,
};

/** In a tournament, a team that is left with one player is out too: it forfeits. */
export function isOut(table: Table, side: number): boolean {
  const { seats = [], pawn } = table.sides[side] ?? {};
  return seats.filter((seat) => !table.seats[seat]?.removed).length < (table.tournamentId && pawn ? 2 : 1);
}

/** A finished game's places. The game itself may rank a team first that its tournament counts as out. */
export function placesOf(table: Table): { side: number; place: number }[] {
  const standings = table.ending?.standings ?? [];
  const stayed = standings.filter(({ side }) => !isOut(table, side));
  if (!table.tournamentId || stayed.length === 0) return standings;
  const ahead = (side: number, place: number) => stayed.filter((other) => isOut(table, side) || other.place < place);
  return standings
    .map(({ side, place }) => ({ side, place: ahead(side, place).length + 1 }))
    .sort((a, b) => a.place - b.place);
}

/** Why a finished game ended, who went out of it, and how each tie was settled. */
export function WhyItEnded() {
  const game = useGame();
  const [games, kind] = [useContext(GamesContext), game.view.public?.game.case];
  const definition = kind && games[kind];
  const lines = [cause(game, definition), ...departures(game), ...ties(game, definition)].filter(Boolean);
  return lines.length > 0 ? <p class="muted why-ended">{lines.join(" ")}</p> : null;
}

function cause(game: Game, definition: GameDefinition | undefined): string | undefined {
  const { table, nameOf } = game;
  const { cause, outcome, bySeat, standings = [] } = table.ending ?? {};
  const official = table.tournamentId
    ? texts.arbiterOrModerator
    : table.hostPlayerId
      ? texts.hostOrModerator
      : texts.moderator;
  const mover = bySeat === undefined ? official : nameOf(bySeat);
  switch (cause) {
    case EndCause.LAST_ROUND:
      return texts.lastRound;
    case EndCause.GOAL_REACHED:
      return definition?.explainGoal?.(game.sideLabel(standings[0]?.side ?? 0));
    case EndCause.TIME_LIMIT:
      return texts.timeLimit;
    case EndCause.PAUSE_RAN_OUT:
      return texts.pauseRanOut;
    case EndCause.FINISHED:
      return texts.finishedBy(mover);
    case EndCause.ABANDONED:
      return texts.abandonedBy(mover);
    case EndCause.ALL_GONE:
      return texts.allGone;
    case EndCause.IDLE:
      return texts.idle;
    default:
      // This also serves ruleset 1, which gives no cause.
      return outcome === Outcome.CUT_SHORT ? texts.tooFewLeft : undefined;
  }
}

function departures({ table, nameOf }: Game): (string | undefined)[] {
  if (!table.ending?.standings.length) return [];
  const gone = table.seats.map(({ removed }, seat) => DEPARTURES[removed]?.(nameOf(seat)));
  return [...gone, table.sides.some((_, side) => isOut(table, side)) ? texts.ranksLast : undefined];
}

function ties(game: Game, definition: GameDefinition | undefined): (string | undefined)[] {
  const { view, table } = game;
  const state = view.public?.game.value;
  const standings = placesOf(table).filter(({ side }) => !isOut(table, side));
  const winners = standings.filter(({ place }) => place === 1).map(({ side }) => game.sideLabel(side));
  const broken = standings.map((behind, index) => {
    const ahead = standings[index - 1];
    const isLevel = ahead && table.sides[ahead.side]?.score === table.sides[behind.side]?.score;
    if (!isLevel || ahead.place === behind.place) return undefined;
    return state && definition?.explainTie?.(state, ahead.side, behind.side, game.sideLabel(ahead.side));
  });
  return [winners.length > 1 ? texts.sharePlace(winners) : undefined, ...broken];
}
