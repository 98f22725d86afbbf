import { EndCause, Outcome, RemovalCause, type Table } from "@inktable/sdk";
import { useContext } from "preact/hooks";
import { GamesContext } from "../../games/context";
import type { GameDefinition } from "../../games/definition";
import { t } from "../../i18n";
import { useGame } from "../context";
import { texts } from "./texts";

type Game = ReturnType<typeof useGame>;

/** Says how a player went out of the game, by the cause. */
export const DEPARTURES: Partial<Record<RemovalCause, (name: string) => string>> = {
  [RemovalCause.LEFT]: texts.left,
  [RemovalCause.REMOVED]: texts.removed,
  [RemovalCause.FORFEITED]: texts.forfeited,
};

/** A team's name, or the name of a player who plays alone. */
export function sideLabel({ table, sideName }: Game, side: number): string {
  return table.sides[side]?.pawn ? t.team(sideName(side)) : sideName(side);
}

export function isOut(table: Table, side: number): boolean {
  return !!table.sides[side]?.seats.every((seat) => table.seats[seat]?.removed);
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
      return definition?.explainGoal?.(sideLabel(game, standings[0]?.side ?? 0));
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
  const standings = (table.ending?.standings ?? []).filter(({ side }) => !isOut(table, side));
  const winners = standings.filter(({ place }) => place === 1).map(({ side }) => sideLabel(game, side));
  const broken = standings.map((behind, index) => {
    const ahead = standings[index - 1];
    const isLevel = ahead && table.sides[ahead.side]?.score === table.sides[behind.side]?.score;
    if (!isLevel || ahead.place === behind.place) return undefined;
    return state && definition?.explainTie?.(state, ahead.side, behind.side, sideLabel(game, ahead.side));
  });
  return [winners.length > 1 ? texts.sharePlace(winners) : undefined, ...broken];
}
