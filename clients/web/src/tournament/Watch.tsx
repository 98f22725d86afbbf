import type { Client } from "@inktable/sdk";
import { useEffect, useState } from "preact/hooks";
import { t } from "../i18n";
import { tableGuest } from "../identity";
import { Doorstep, Turned } from "../room/Doorstep";
import { RoomScreen } from "../room/RoomScreen";
import { tournamentLink } from "../route";
import type { Follower } from "./follow";

/** An arbiter enters a table's room with the host's controls. Anyone else gets the table view. */
export function Watch({ code, follower }: { code: string; follower: Follower }) {
  const [roomId, setRoomId] = useState("");
  const [failure, setFailure] = useState<unknown>();
  const [arbiter] = useState(follower.arbiter);
  const join = async (client: Client) =>
    setRoomId((await client.rooms.joinRoom({ code, spectator: true })).room?.id ?? "");
  const enter = () => {
    setFailure(undefined);
    (arbiter ? join(arbiter.client) : tableGuest.as("TV", join)).catch(setFailure);
  };
  useEffect(enter, []);

  if (failure) return <Turned failure={failure} retry={enter} exit={tournamentLink(follower.id)} />;
  if (!roomId) return <Doorstep title={t.connecting} />;
  return (
    <RoomScreen client={(arbiter ?? tableGuest).client} roomId={roomId} isTable={!arbiter} isArbiter={!!arbiter} />
  );
}
