import { useEffect, useState } from "preact/hooks";
import { t } from "../../i18n";
import { tableGuest } from "../../identity";
import { isRoomId, tableLink } from "../../route";
import { ErrorPage, StatusPage } from "../../ui/StatusPage";
import { RoomScreen } from "../RoomScreen";

/** Joins as a spectator by the code, then takes the code out of the address bar. */
export function TableJoinPage({ room }: { room: string }) {
  const [failure, setFailure] = useState<unknown>();
  const joined = isRoomId(room);
  const enter = () => {
    setFailure(undefined);
    tableGuest
      .as("TV", (client) => client.rooms.joinRoom({ code: room, spectator: true }))
      .then((response) => location.replace(tableLink(response.room?.id ?? "")), setFailure);
  };
  useEffect(() => void (joined || enter()), []);

  if (joined) return <RoomScreen client={tableGuest.client} roomId={room} isTable />;
  return failure ? <ErrorPage failure={failure} retry={enter} isTable /> : <StatusPage title={t.connecting} />;
}
