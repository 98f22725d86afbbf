import type { Room } from "@inktable/sdk";
import { useEffect, useRef } from "preact/hooks";
import { shownName } from "../../i18n";
import { replaceAddress } from "../../phone/back";
import { roomLink } from "../../route";
import { notify } from "../../ui/Notices";
import { useRoom } from "../context";
import { texts } from "../lobby/texts";

/** Tells a member of the changes to the room that concern them, and keeps its code current in the address bar. */
export function RoomChanges({ since }: { since: Room | undefined }) {
  const { room, live } = useRoom();
  const last = useRef(since ?? room);
  useEffect(() => {
    const [before, myId] = [last.current, live.playerId];
    last.current = room;
    const news = [hostNews(before, room, myId), seatNews(before, room, myId), codeNews(before, room)].filter(Boolean);
    if (news.length > 0) notify(news.join(" "));
  }, [room]);
  useCurrentAddress(room);
  return null;
}

function hostNews(before: Room, now: Room, myId: string): string {
  const nameOf = (id: string) => shownName(now.members.find((member) => member.playerId === id));
  const [wasHost, isHost] = [before.hostPlayerId === myId, now.hostPlayerId === myId];
  if (isHost && now.ownerPlayerId) return wasHost ? "" : texts.youStandIn(nameOf(now.ownerPlayerId));
  if (isHost && before.ownerPlayerId === myId) return texts.stoodIn(nameOf(before.hostPlayerId));
  if (isHost) return wasHost && !before.ownerPlayerId ? "" : texts.youAreHost;
  if (!wasHost || now.ownerPlayerId === myId) return "";
  return (before.ownerPlayerId === now.hostPlayerId ? texts.hostIsBack : texts.hostIsNow)(nameOf(now.hostPlayerId));
}

function seatNews(before: Room, now: Room, myId: string): string {
  const [was, is] = [before, now].map((room) => room.members.find((member) => member.playerId === myId));
  if (!is || is.spectator || was?.waiting === is.waiting) return "";
  return is.waiting ? texts.lostSeat : texts.gotSeat;
}

function codeNews(before: Room, now: Room): string {
  return before.code === now.code ? "" : texts.codeIsNow(now.code);
}

/** People share the address bar. Back can return to an entry that still has an old code. */
function useCurrentAddress({ code, fixedSeats }: Room): void {
  const ownLinks = useRef(new Set([location.hash]));
  useEffect(() => {
    if (fixedSeats) return;
    const link = roomLink(code);
    const update = () => {
      if (location.hash !== link && ownLinks.current.has(location.hash)) replaceAddress(link);
    };
    update();
    ownLinks.current.add(link);
    addEventListener("hashchange", update);
    return () => removeEventListener("hashchange", update);
  }, [code, fixedSeats]);
}
