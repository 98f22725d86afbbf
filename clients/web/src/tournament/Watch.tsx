import { type Client, Refusal } from "@inktable/sdk";
import { useEffect, useState } from "preact/hooks";
import { viewToken, viewTokenFor } from "../access/viewing";
import { t } from "../i18n";
import { clientFor, tableGuest } from "../identity";
import { RoomScreen } from "../room/RoomScreen";
import { tournamentLink } from "../route";
import { server } from "../server";
import { ErrorPage, StatusPage } from "../ui/StatusPage";
import type { TournamentFollower } from "./follower";

interface Entry {
  client: Client;
  roomId: string;
}

async function enterTable(follower: TournamentFollower, code: string): Promise<Entry> {
  const join = async (client: Client) => {
    const { room } = await client.rooms.joinRoom({ code, spectator: true });
    return { client, roomId: room?.id ?? "" };
  };
  const { id, arbiter, entrant, tournament } = follower;
  if (arbiter) return join(arbiter.client);
  if (!server.guestsOff && !viewTokenFor(id)) return tableGuest.as("TV", join);
  // An entrant may not share a private tournament, even with this page, but may join its tables.
  if (entrant && tournament?.settings?.room?.private) return join(entrant.client);
  const games = tournament?.rounds.flatMap((round) => round.tables.flatMap((table) => table.games));
  const roomId = games?.findLast((game) => game.roomCode === code)?.roomId;
  if (!roomId) throw new Refusal({ reason: "ROOM_NOT_FOUND", message: "The tournament has no such table." });
  const { token } = await follower.read((client) => viewToken(client, { case: "tournamentId", value: id }));
  return { client: clientFor(token), roomId };
}

/** An arbiter enters a table's room with the host's controls. Anyone else gets the table view. */
export function Watch({ code, follower }: { code: string; follower: TournamentFollower }) {
  const [entry, setEntry] = useState<Entry>();
  const [failure, setFailure] = useState<unknown>();
  const [isArbiter] = useState(!!follower.arbiter);
  const enter = () => {
    setFailure(undefined);
    enterTable(follower, code).then(setEntry, setFailure);
  };
  useEffect(enter, []);

  if (failure) return <ErrorPage failure={failure} retry={enter} exit={tournamentLink(follower.id)} />;
  if (!entry) return <StatusPage title={t.connecting} />;
  return <RoomScreen {...entry} isTable={!isArbiter} isArbiter={isArbiter} tournament={follower.tournament} />;
}
