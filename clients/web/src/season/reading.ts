/** Reads a season, and finds the token with which this browser may run it. */

import { type Client, Refusal, type Season, type SeasonStanding } from "@inktable/sdk";
import { useEffect, useState } from "preact/hooks";
import {
  asReader,
  clientFor,
  isBadToken,
  isPlatformUser,
  keepPass,
  passes,
  player,
  tournamentTokens,
} from "../identity";

const REFRESH_EVERY_MS = 30_000;

export type Which = { case: "seasonId" | "tournamentId"; value: string };
export type Read = <T>(work: (client: Client) => Promise<T>) => Promise<T>;

/** Reads as the public, and a private season with whichever of this browser's tokens opens it. */
export const asAnyone: Read = async (work) => {
  const isShutOut = (failure: unknown) => isBadToken(failure) || (failure as Refusal).reason === "PRIVATE";
  try {
    return await asReader(work);
  } catch (failure) {
    const tokens = [...(isPlatformUser() ? [player.client.token] : []), ...tournamentTokens()];
    for (const token of isShutOut(failure) ? tokens : []) {
      try {
        return await work(clientFor(token));
      } catch (next) {
        if (!isShutOut(next)) throw next;
      }
    }
    throw failure;
  }
};

export function organizerPasses() {
  return passes().filter((pass) => pass.role === "organizer");
}

export function runs({ organizerTournamentId }: Season): boolean {
  return organizerPasses().some((pass) => pass.tournamentId === organizerTournamentId);
}

/** Runs work as a tournament's organizer. A platform's user gets a fresh token, since the stored one may be short. */
export async function asOrganizer<T>(tournamentId: string, work: (client: Client) => Promise<T>): Promise<T> {
  const pass = organizerPasses().find((each) => each.tournamentId === tournamentId);
  if (!pass) throw new Refusal({ reason: "NOT_ARBITER", message: "", metadata: { why: "not_its_organizer" } });
  if (isPlatformUser()) {
    const issued = await player.client.tournaments.issueOrganizerToken({ tournamentId }).catch(() => undefined);
    if (issued) keepPass(Object.assign(pass, { token: issued.organizerToken }));
  }
  return work(clientFor(pass.token));
}

type Request = NonNullable<Parameters<Client["seasons"]["manageSeason"]>[0]>;

export function manage(season: Season, action: NonNullable<Request["action"]>): Promise<unknown> {
  const asked = { seasonId: season.id, action } as Request;
  return asOrganizer(season.organizerTournamentId, (client) => client.seasons.manageSeason(asked));
}

interface Loaded {
  season?: Season | undefined;
  standings: SeasonStanding[];
}

async function load(client: Client, which: Which, teams: boolean): Promise<Loaded> {
  const first = await client.seasons.getSeason({ which, teams });
  let { standings, nextPageToken: pageToken } = first;
  while (pageToken) {
    const page = await client.seasons.getSeason({ which, teams, pageToken });
    [standings, pageToken] = [[...standings, ...page.standings], page.nextPageToken];
  }
  // A result that comes between two pages can put a line on both.
  return { season: first.season, standings: [...new Map(standings.map((line) => [keyOf(line), line])).values()] };
}

export function keyOf(line: SeasonStanding): string {
  return line.playerId || line.name;
}

/** The season with its whole table. It is read again now and then while the page is visible. */
export function useSeason(which: Which, read: Read, teams: boolean) {
  const [state, setState] = useState<{ loaded?: Loaded & { teams: boolean }; failure?: unknown }>({});
  const [revision, setRevision] = useState(0);
  useEffect(() => {
    let wanted = true;
    const refresh = () =>
      read((client) => load(client, which, teams)).then(
        (loaded) => wanted && setState({ loaded: { ...loaded, teams } }),
        (failure) => wanted && setState((was) => ((failure as Refusal).isPassing ? { ...was, failure } : { failure })),
      );
    void refresh();
    const timer = setInterval(() => document.hidden || refresh(), REFRESH_EVERY_MS);
    return () => {
      wanted = false;
      clearInterval(timer);
    };
  }, [which.value, teams, revision]);
  return { ...state, reload: () => setRevision((was) => was + 1) };
}
