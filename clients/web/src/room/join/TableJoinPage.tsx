import { useEffect, useMemo, useState } from "preact/hooks";
import { forgetView, viewTokenFor } from "../../access/viewing";
import { t } from "../../i18n";
import { clientFor, tableGuest } from "../../identity";
import { isRoomId, tableLink } from "../../route";
import { server } from "../../server";
import { ErrorPage, StatusPage } from "../../ui/StatusPage";
import { RoomScreen } from "../RoomScreen";

/** Joins as a spectator by the code, then takes the code out of the address bar. A view-only link needs neither. */
export function TableJoinPage({ room }: { room: string }) {
  const [failure, setFailure] = useState<unknown>();
  const joined = isRoomId(room);
  const enter = () => {
    setFailure(undefined);
    tableGuest
      .as("TV", (client) => client.rooms.joinRoom({ code: room, spectator: true }))
      .then(({ room }) => {
        forgetView(room?.id ?? "");
        location.replace(tableLink(room?.id ?? ""));
      }, setFailure);
  };
  useEffect(() => void (joined || server.guestsOff || enter()), []);
  const token = joined ? viewTokenFor(room) : "";
  const viewer = useMemo(() => token && clientFor(token), [token]);

  if (viewer) return <RoomScreen client={viewer} roomId={room} isTable />;
  if (server.guestsOff) return <StatusPage title={t.noGuests}>{t.tableNeedsLink}</StatusPage>;
  if (joined) return <RoomScreen client={tableGuest.client} roomId={room} isTable />;
  return failure ? <ErrorPage failure={failure} retry={enter} isTable /> : <StatusPage title={t.connecting} />;
}
