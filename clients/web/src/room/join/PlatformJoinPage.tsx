import { useEffect, useState } from "preact/hooks";
import { learnRights, onlyRoom } from "../../access/rights";
import { PLATFORM_EXIT } from "../../embed/exit";
import { t } from "../../i18n";
import { becomePlatformUser, noteSentToRoom, player } from "../../identity";
import { HOME, isRoomId, roomLink, tournamentLink } from "../../route";
import { ErrorPage, StatusPage } from "../../ui/StatusPage";

/** A platform sends its user here with a token, and perhaps with a room's id or code. */
export function PlatformJoinPage({ token, room }: { token: string; room: string }) {
  const [failure, setFailure] = useState<unknown>();
  const enter = () => {
    // The token leaves the address bar and the back button, whether or not it works.
    history.replaceState(null, "", "#/enter");
    setFailure(undefined);
    destination(token, room).then((link) => location.replace(link), setFailure);
  };
  useEffect(enter, []);
  if (failure) return <ErrorPage failure={failure} retry={enter} exit={PLATFORM_EXIT} />;
  return <StatusPage title={t.connecting} />;
}

async function destination(token: string, named: string): Promise<string> {
  await becomePlatformUser(token);
  await learnRights(player.client);
  const room = named || onlyRoom();
  noteSentToRoom(!!room);
  return room ? linkToRoom(room) : HOME;
}

/** The address of a room that is given by its id or its code, or of a tournament that is given as "t/ID". */
export async function linkToRoom(room: string): Promise<string> {
  if (/^t\/\w+$/.test(room)) return tournamentLink(room.slice(2));
  if (!isRoomId(room)) return roomLink(room);
  const { rooms } = player.client;
  const found = await (room === onlyRoom() ? rooms.joinRoom() : rooms.getRoom({ roomId: room }));
  return roomLink(found.room?.code ?? "");
}
