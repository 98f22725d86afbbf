import {
  Attendance,
  type Client,
  type Entrant,
  RoundStatus,
  type Tournament,
  type TournamentRound,
  TournamentStatus,
} from "@inktable/sdk";
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { viewTokenFor } from "../access/viewing";
import { gameOf } from "../games";
import { t } from "../i18n";
import { replayLink, tournamentLink, withView } from "../route";
import type { TournamentPoller } from "./poller";
import { tt } from "./texts";

type Request = NonNullable<Parameters<Client["tournaments"]["manageTournament"]>[0]>;
export type ActionKind = NonNullable<NonNullable<Request["action"]>["kind"]>;

/** The value is a new object at each change, so that every component that reads it is rerendered. */
export const TournamentContext = createContext<{ poller: TournamentPoller } | undefined>(undefined);

export function useTournament() {
  const { poller } = useContext(TournamentContext) as { poller: TournamentPoller };
  const tournament = poller.tournament as Tournament;
  const settings = tournament.settings as NonNullable<Tournament["settings"]>;
  return {
    poller,
    tournament,
    settings,
    hasTeams: !!gameOf(settings.room)?.tournament?.teamSize,
    mayManage: !!poller.arbiter && tournament.status !== TournamentStatus.CLOSED,
    /** This browser's competitor, or 0. */
    mine: poller.myTable?.entrant?.competitor ?? 0,
    link: (...parts: string[]) => tournamentLink(tournament.id, ...parts),
    /** A replay link's attributes. An entrant gets a new tab, so that this page can answer the next round's call. */
    replay: (gameId: string) => ({
      href: withView(replayLink(gameId), poller.arbiter || poller.entrant ? "" : viewTokenFor(tournament.id)),
      target: poller.entrant ? "_blank" : "_self",
    }),
    nameOf: (competitor: number) => tournament.competitors[competitor - 1]?.name ?? "",
    manage: async (kind: ActionKind) => {
      const asked = { tournamentId: tournament.id, action: { kind } } as Request;
      poller.accept((await poller.arbiter?.client.tournaments.manageTournament(asked))?.tournament);
    },
  };
}

export function isOut({ attendance }: Entrant): boolean {
  return attendance === Attendance.WITHDRAWN || attendance === Attendance.REPLACED;
}

export function hasStarted({ status }: TournamentRound): boolean {
  return status === RoundStatus.PLAYING || status === RoundStatus.DONE;
}

/** The latest round that started, if no-shows left it without a table. */
export function emptyRound({ rounds }: Tournament): TournamentRound | undefined {
  const latest = rounds.filter(hasStarted).at(-1);
  return latest?.status === RoundStatus.DONE && latest.tables.length === 0 ? latest : undefined;
}

export function roundName(round: TournamentRound): string {
  return round.knockout && round.tables.length === 1 && round.byes.length === 0 ? tt.final : t.round(round.number);
}

/** The game, the format and how far the event has got. */
export function summary({ settings, status, rounds, entrants }: Tournament): string {
  const round = rounds.at(-1);
  const stage =
    status === TournamentStatus.RUNNING && round
      ? round.knockout
        ? roundName(round)
        : t.round(round.number, settings?.rounds)
      : tt.statuses[status];
  const count = entrants.filter((each) => !isOut(each)).length;
  return [gameOf(settings?.room)?.title, tt.formats[settings?.format ?? 0], t.playerCount(count), stage]
    .map((part) => part?.replaceAll(" ", "\u00a0"))
    .join(" · ");
}
