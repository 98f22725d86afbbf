/** A round behind, keeps a round's results off the screen until its games have ended on air. */

import { RoundStatus, type Tournament, type TournamentRound, TournamentStatus } from "@inktable/sdk";
import { useRef } from "preact/hooks";
import { addsPoints, hasStarted } from "../tournament/context";
import type { OnAir } from "./onAir";

// Points are multiples of 1/120, so equal ones stay equal when counted in these units.
const POINT_UNITS = 120;

export interface Aired {
  tournament: Tournament;
  /** The round whose results are held back. */
  held?: TournamentRound;
  /** The games of which an ending has yet to be seen on air. */
  unseenGameIds: string[];
}

/** The tournament as far as viewers have seen it, given the round whose tables are on air. */
export function useAired(tournament: Tournament, round: TournamentRound | undefined, onAir: OnAir): Aired {
  const ended = useRef(new Set<string>()).current;
  const { settings, status, rounds } = tournament;
  const isBehind = settings?.broadcastBehind && !settings.room?.noSpectators && status !== TournamentStatus.CLOSED;
  for (const each of isBehind && round ? rounds.slice(round.number - 1).filter(hasStarted) : []) {
    const gameIds = each.tables.flatMap(({ games, results }) => (results.length ? (games.at(-1)?.gameId ?? []) : []));
    for (const id of gameIds) if (onAir.get(id)?.view?.public?.table?.ending) ended.add(id);
    const unseenGameIds = gameIds.filter((id) => !ended.has(id));
    const isDone = each.status === RoundStatus.DONE;
    if (isDone ? unseenGameIds.length > 0 : gameIds.length > 0)
      return { tournament: before(tournament, each), held: each, unseenGameIds: isDone ? unseenGameIds : [] };
  }
  return { tournament, unseenGameIds: [] };
}

/** The tournament without the results of `held` and what follows it. Tie-breaks would tell of those, so ties share. */
function before(tournament: Tournament, held: TournamentRound): Tournament {
  const rounds = tournament.rounds.slice(0, held.number - 1);
  rounds.push({ ...held, tables: held.tables.map((table) => ({ ...table, results: [] })) });
  const hidden = new Map<number, number>();
  const hide = (competitor: number, points: number) => hidden.set(competitor, (hidden.get(competitor) ?? 0) + points);
  const win = tournament.settings?.placementPoints[0] ?? 1;
  for (const round of tournament.rounds
    .slice(held.number - 1)
    .filter((each) => hasStarted(each) && addsPoints(tournament, each))) {
    for (const competitor of round.byes) hide(competitor, win);
    for (const { competitors, results } of round.tables)
      for (const [side, result] of results.entries()) hide(competitors[side] ?? 0, result.points);
  }
  const lines = tournament.standings.map((line) => ({
    ...line,
    points: Math.max(0, Math.round((line.points - (hidden.get(line.competitor) ?? 0)) * POINT_UNITS) / POINT_UNITS),
    knockoutRound: line.knockoutRound < held.number ? line.knockoutRound : held.knockout ? held.number : 0,
  }));
  type Line = (typeof lines)[number];
  const order = (a: Line, b: Line) =>
    Number(!a.rank) - Number(!b.rank) || b.knockoutRound - a.knockoutRound || b.points - a.points;
  lines.sort((a, b) => order(a, b) || a.seed - b.seed);
  let rank = 0;
  const standings = lines.map((line, index) => {
    if (index === 0 || order(lines[index - 1] as Line, line)) rank = index + 1;
    return { ...line, rank: line.rank && rank };
  });
  return { ...tournament, status: TournamentStatus.RUNNING, rounds, standings };
}
