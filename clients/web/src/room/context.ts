import type { Client, Live, moves, Room, Table, View } from "@inktable/sdk";
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { t } from "../i18n";

export interface Presence {
  client: Client;
  live: Live;
  room: Room;
  /** The table view, for a TV or a stream. It shows what is public and has no controls. */
  isTable: boolean;
  /** An arbiter of the room's tournament has the host's controls. */
  isArbiter?: boolean | undefined;
}

export const RoomContext = createContext<Presence | undefined>(undefined);

export function useRoom() {
  const presence = useContext(RoomContext) as Presence;
  const { room, live, isTable, isArbiter = false } = presence;
  const me = room.members.find((member) => member.playerId === live.playerId);
  return { ...presence, me, isHost: isArbiter || (room.hostPlayerId === live.playerId && !isTable) };
}

/** Only inside a game's screens. */
export function useGame() {
  const room = useRoom();
  const [view, table] = [room.live.view as View, room.live.table as Table];
  const nameOf = (seat: number) => {
    const { name = "", bot } = room.live.players[seat] ?? {};
    return bot ? t.botName(name) : name;
  };
  return {
    ...room,
    view,
    table,
    seat: view.seat,
    nameOf,
    sideName: (side: number) => t.pawns[table.sides[side]?.pawn ?? 0] || nameOf(side),
    canvasOf: (seat: number) => table.canvases.find((canvas) => canvas.penSeat === seat),
    /** In the round that is on the screen. */
    play: (move: moves.Move) => room.live.play(move, view),
  };
}
