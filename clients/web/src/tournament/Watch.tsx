import type { Client } from "@inktable/sdk";
import { useEffect, useState } from "preact/hooks";
import { t } from "../i18n";
import { tableGuest } from "../identity";
import { RoomScreen } from "../room/RoomScreen";
import { tournamentLink } from "../route";
import { ErrorPage, StatusPage } from "../ui/StatusPage";
import type { TournamentPoller } from "./poller";

/** An arbiter enters a table's room with the host's controls. Anyone else gets the table view. */
export function Watch({ code, poller }: { code: string; poller: TournamentPoller }) {
  const [roomId, setRoomId] = useState("");
  const [failure, setFailure] = useState<unknown>();
  const [arbiter] = useState(poller.arbiter);
  const join = async (client: Client) =>
    setRoomId((await client.rooms.joinRoom({ code, spectator: true })).room?.id ?? "");
  const enter = () => {
    setFailure(undefined);
    (arbiter ? join(arbiter.client) : tableGuest.as("TV", join)).catch(setFailure);
  };
  useEffect(enter, []);

  if (failure) return <ErrorPage failure={failure} retry={enter} exit={tournamentLink(poller.id)} />;
  if (!roomId) return <StatusPage title={t.connecting} />;
  return (
    <RoomScreen client={(arbiter ?? tableGuest).client} roomId={roomId} isTable={!arbiter} isArbiter={!!arbiter} />
  );
}
