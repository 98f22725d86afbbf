import {
  Attendance,
  type Client,
  type Entrant,
  RoundStatus,
  type Tournament,
  TournamentFormat,
  type TournamentRound,
  type TournamentStanding,
  TournamentStatus,
} from "@inktable/sdk";
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { viewTokenFor } from "../access/viewing";
import { gameOf } from "../games";
import { t } from "../i18n";
import { replayLink, tournamentLink, withView } from "../route";
import type { TournamentFollower } from "./follower";
import { tt } from "./texts";

type Request = NonNullable<Parameters<Client["tournaments"]["manageTournament"]>[0]>;
export type ActionKind = NonNullable<NonNullable<Request["action"]>["kind"]>;

/** The value is a new object at each change, so that every component that reads it is rerendered. */
export const TournamentContext = createContext<{ follower: TournamentFollower } | undefined>(undefined);

export function useTournament() {
  const { follower } = useContext(TournamentContext) as { follower: TournamentFollower };
  const tournament = follower.tournament as Tournament;
  const settings = tournament.settings as NonNullable<Tournament["settings"]>;
  return {
    follower,
    tournament,
    settings,
    hasTeams: !!gameOf(settings.room)?.tournament?.teamSize,
    mayManage: !!follower.arbiter && tournament.status !== TournamentStatus.CLOSED,
    /** This browser's competitor, or 0. */
    mine: follower.myTable?.entrant?.competitor ?? 0,
    link: (...parts: string[]) => tournamentLink(tournament.id, ...parts),
    replay: (gameId: string) =>
      withView(replayLink(gameId), follower.arbiter || follower.entrant ? "" : viewTokenFor(tournament.id)),
    nameOf: (competitor: number) => tournament.competitors[competitor - 1]?.name ?? "",
    manage: async (kind: ActionKind) => {
      const asked = { tournamentId: tournament.id, action: { kind } } as Request;
      follower.accept((await follower.arbiter?.client.tournaments.manageTournament(asked))?.tournament);
    },
  };
}

export function isOut({ attendance }: Entrant): boolean {
  return attendance === Attendance.WITHDRAWN || attendance === Attendance.REPLACED;
}

export function hasStarted({ status }: TournamentRound): boolean {
  return status === RoundStatus.PLAYING || status === RoundStatus.DONE;
}

/** Whether only a check-in keeps the entrant from being seated. */
export function needsCheckIn(
  { settings, rounds, standings }: Tournament,
  { attendance, competitor }: Entrant,
): boolean {
  if (attendance !== Attendance.ABSENT && !(settings?.checkIn && attendance === Attendance.REGISTERED)) return false;
  if (standings.some((line) => line.rank === 0 && line.competitor === competitor)) return false;
  const knockout = rounds.filter((round) => round.knockout && hasStarted(round)).at(-1);
  return (
    !knockout ||
    knockout.byes.includes(competitor) ||
    knockout.tables.some((each) => each.competitors.includes(competitor))
  );
}

export function activeCompetitors({ competitors }: Tournament): number[] {
  return competitors.filter((each) => !each.removed).map((each) => each.number);
}

/** The latest round that started, if it can be taken back: no result of it counts. */
export function undoableRound({ rounds }: Tournament): TournamentRound | undefined {
  const latest = rounds.filter((round) => round.status !== RoundStatus.SEATED).at(-1);
  return latest && hasStarted(latest) && latest.tables.every((table) => !table.results.length) ? latest : undefined;
}

export function isFinal(round: TournamentRound): boolean {
  return round.knockout && round.tables.length === 1 && round.byes.length === 0;
}

/** After a cut, a knockout's games decide only who goes on. */
export function addsPoints({ settings }: Tournament, round: TournamentRound): boolean {
  return settings?.format === TournamentFormat.KNOCKOUT || !round.knockout;
}

/** The knockout round that ranks a competitor above others. Everyone reaches round 1. */
export function roundReached({ rounds }: Tournament, line: TournamentStanding): TournamentRound | undefined {
  return line.knockoutRound > 1 ? rounds[line.knockoutRound - 1] : undefined;
}

export function winnerOf({ status, standings }: Tournament): TournamentStanding | undefined {
  return status === TournamentStatus.FINISHED ? standings.find((line) => line.rank === 1) : undefined;
}

export function roundName(round: TournamentRound): string {
  return isFinal(round) ? tt.final : t.round(round.number);
}

/** Names a round and one of its tables. The round may since have been taken back. */
export function tableName({ rounds }: Tournament, at: { round: number; table: number } | undefined): string {
  const { round = 1, table = 1 } = at ?? {};
  const played = rounds[round - 1];
  return `${played ? roundName(played) : t.round(round)} · ${tt.table(table)}`;
}

/** The game, the format and how far the event has got. */
export function summary({ settings, status, rounds, competitors, standings, entrants }: Tournament): string {
  const round = rounds.at(-1);
  const stage =
    status === TournamentStatus.RUNNING && round
      ? round.knockout
        ? roundName(round)
        : t.round(round.number, settings?.rounds)
      : tt.statuses[status];
  const game = gameOf(settings?.room);
  // The count is that of the ranks, which the withdrawn keep.
  const ranked = standings.filter((each) => each.rank > 0);
  const withdrawn = ranked.filter((each) => competitors[each.competitor - 1]?.withdrawn).length;
  const note = withdrawn ? ` (${tt.desk.withdrawnCount(withdrawn)})` : "";
  const counts = game?.tournament?.teamSize
    ? [
        ranked.length ? tt.desk.teamCount(ranked.length) + note : "",
        t.playerCount(entrants.filter((each) => !isOut(each)).length),
      ]
    : [t.playerCount(ranked.length) + note];
  return [game?.title, tt.formats[settings?.format ?? 0], ...counts.filter(Boolean), stage]
    .map((part) => part?.replaceAll(" ", "\u00a0"))
    .join(" · ");
}
