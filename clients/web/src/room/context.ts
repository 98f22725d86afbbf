import { type Canvas, type Client, Live, type moves, type Room, type Table, type View } from "@inktable/sdk";
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { shownName, t } from "../i18n";

/** The part of `Live` that showing a game needs. A replay provides only this part. */
export type Scene = Pick<Live, "view" | "table" | "players" | "playerId" | "clock" | "drawing" | "withheld">;

export interface RoomContextValue {
  client: Client;
  live: Scene;
  room: Room;
  /** Whether this is the table view, for a TV or a stream, which shows what is public and has no controls. */
  isTable: boolean;
  /** An arbiter of the room's tournament has the host's controls. */
  isArbiter?: boolean | undefined;
}

export const RoomContext = createContext<RoomContextValue | undefined>(undefined);

export function useRoom() {
  const context = useContext(RoomContext) as RoomContextValue;
  const { room, live, isTable, isArbiter = false } = context;
  const me = room.members.find((member) => member.playerId === live.playerId);
  return { ...context, me, isHost: isArbiter || (room.hostPlayerId === live.playerId && !isTable) };
}

function channelOf(scene: Scene): Live {
  if (scene instanceof Live) return scene;
  throw new Error("A replay has no live channel.");
}

/** The live channel, for components that move, draw or chat. It throws in a replay, which has none. */
export function useChannel(): Live {
  return channelOf(useRoom().live);
}

/** The room's context with the game's view and helpers. Use it only inside a game's screens. */
export function useGame() {
  const room = useRoom();
  const [view, table] = [room.live.view as View, room.live.table as Table];
  const nameOf = (seat: number) => {
    const player = room.live.players[seat];
    return player?.bot ? t.botName(shownName(player)) : shownName(player);
  };
  return {
    ...room,
    view,
    table,
    seat: view.seat,
    nameOf,
    authorOf: (seat: number) => ({ id: table.seats[seat]?.playerId ?? "", name: nameOf(seat) }),
    /** Whether a moderator has taken the canvas down. */
    isWithheld: (canvas: Canvas) => room.live.withheld.canvasIds.includes(canvas.id),
    sideName: (side: number) => t.pawns[table.sides[side]?.pawn ?? 0] || nameOf(side),
    canvasOf: (seat: number) => table.canvases.find((canvas) => canvas.penSeat === seat),
    /** Makes a move in the round that is on the screen. */
    play: (move: moves.Move) => channelOf(room.live).play(move, view),
  };
}
