import {
  type Canvas,
  type Client,
  GameStatus,
  Live,
  type moves,
  type Room,
  type Table,
  type View,
} from "@inktable/sdk";
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { t } from "../i18n";
import { namesIn } from "../names/shown";
import { isHeld } from "./play/seats";

/** The part of `Live` that showing a game needs. A replay provides only this part. */
export type Scene = Pick<Live, "view" | "table" | "players" | "playerId" | "clock" | "drawing" | "withheld">;

export interface RoomContextValue {
  client: Client;
  live: Scene;
  /** The live channel, where `live` may be a game that the room has moved on from. */
  channel?: Live;
  room: Room;
  /** Whether this is the table view, for a TV or a stream, which shows what is public and has no controls. */
  isTable: boolean;
  /** An arbiter of the room's tournament has the host's controls. */
  isArbiter?: boolean | undefined;
  /** By side, if a tournament's teams play. Other teams are known by their pawns. */
  teamNames?: string[] | undefined;
}

export const RoomContext = createContext<RoomContextValue | undefined>(undefined);

/** The room's members have the names to show. `nameOfPlayer` gives that of a game's player or a message's author. */
export function useRoom() {
  const context = useContext(RoomContext) as RoomContextValue;
  const { live, isTable, isArbiter = false } = context;
  const chat = live instanceof Live ? live.chat : context.channel?.chat;
  const { room, nameOfPlayer } = namesIn(context.room, live.players, chat);
  const me = room.members.find((member) => member.playerId === live.playerId);
  return { ...context, room, nameOfPlayer, me, isHost: isArbiter || (room.hostPlayerId === live.playerId && !isTable) };
}

function channelOf(scene: Scene): Live {
  if (scene instanceof Live) return scene;
  throw new Error("A replay has no live channel.");
}

/** The live channel, for components that move, draw or chat. It throws in a replay, which has none. */
export function useChannel(): Live {
  const { live, channel } = useRoom();
  return channel ?? channelOf(live);
}

/** The room's context with the game's view and helpers. Use it only inside a game's screens. */
export function useGame() {
  const room = useRoom();
  const [view, actual] = [room.live.view as View, room.live.table as Table];
  const table = isHeld(actual) ? { ...actual, status: GameStatus.PLAYING } : actual;
  const nameById = (id: string) => {
    // A seat's new holder is among the room's members a moment before they are among the game's players.
    const player = room.live.players.find((each) => each.id === id) ?? room.room.members.find((m) => m.playerId === id);
    const name = room.nameOfPlayer(player && { id, name: player.name });
    return player?.bot ? t.botName(name) : name;
  };
  const authorById = (id: string) => ({ id, name: nameById(id) });
  const holderOf = (seat: number) => table.seats[seat]?.playerId ?? "";
  const nameOf = (seat: number) => nameById(holderOf(seat));
  const pawnOf = (side: number) => t.pawns[table.sides[side]?.pawn ?? 0];
  return {
    ...room,
    view,
    table,
    seat: view.seat,
    nameOf,
    nameById,
    authorOf: (seat: number) => authorById(holderOf(seat)),
    /** Who drew on a canvas, even if their seat has changed hands since. */
    drawerOf: ({ drawerPlayerId, penSeat }: Pick<Canvas, "drawerPlayerId" | "penSeat">) =>
      authorById(drawerPlayerId || holderOf(penSeat)),
    /** Whether a moderator has taken the canvas down. */
    isWithheld: (canvas: Canvas) => room.live.withheld.canvasIds.includes(canvas.id),
    /** The shortest name for a team, or that of a player who plays alone. */
    sideName: (side: number) => room.teamNames?.[side] || pawnOf(side) || nameOf(side),
    /** The same for a sentence, in which a pawn's colour is not enough. */
    sideLabel: (side: number) => room.teamNames?.[side] || (pawnOf(side) ? t.team(pawnOf(side)) : nameOf(side)),
    canvasOf: (seat: number) => table.canvases.find((canvas) => canvas.penSeat === seat),
    /** Makes a move in the round that is on the screen. */
    play: (move: moves.Move) => channelOf(room.live).play(move, view),
  };
}
