import type { Client, Room, Tournament } from "@inktable/sdk";
import { useEffect, useMemo, useState } from "preact/hooks";

/** The names of the teams at a tournament's table, by side. A page that does not follow the tournament reads it once. */
export function useTeamNames(client: Client, room: Room | undefined, followed: Tournament | undefined) {
  const [read, setRead] = useState<Tournament>();
  const tournamentId = room?.teams.length ? room.tournamentId : "";
  const mustRead = followed === undefined;
  useEffect(() => {
    if (!tournamentId || !mustRead) return;
    client.tournaments.getTournament({ tournamentId }).then(
      ({ tournament }) => setRead(tournament),
      () => {}, // Someone who may not read the tournament sees the pawns' colours.
    );
  }, [client, tournamentId, mustRead]);
  const tournament = tournamentId ? (followed ?? read) : undefined;
  return useMemo(() => tournament && namesAtTable(tournament, room?.id ?? ""), [tournament, room?.id]);
}

export function namesAtTable({ rounds, competitors }: Tournament, roomId: string): string[] | undefined {
  return rounds
    .flatMap((round) => round.tables)
    .find((table) => table.games.some((game) => game.roomId === roomId))
    ?.competitors.map((number) => competitors[number - 1]?.name ?? "");
}
