/** Feeds the game's own components from a replay. They get a view without a seat, so they offer no moves. */

import { create, type Frame, mayWatch, RoomSchema, type Table, tableOf, type View } from "@inktable/sdk";
import type { Secrets } from "../games/definition";
import type { RoomContextValue, Scene } from "../room/context";
import type { LoadedReplay } from "./loading";
import type { Playhead } from "./playhead";

/**
 * The secrets that a seat knew in a frame, and a table whose spectators may watch just the canvases that it could.
 * Without a seat everything is shown. A removed seat sees as a spectator.
 */
export function seenBy(frame: Frame, seat: number | undefined): { table: Table; secrets: Secrets } {
  const whole = tableOf(frame);
  const viewer = seat === undefined || whole.seats[seat]?.removed ? undefined : seat;
  const secrets = frame.secrets.map((each, owner) => (seat === undefined || owner === viewer ? each : undefined));
  const canvases = whole.canvases.map((canvas) => ({
    ...canvas,
    spectatorsWatch: seat === undefined || mayWatch(whole, canvas, viewer),
  }));
  return { table: { ...whole, canvases }, secrets };
}

/** A replay's moment as a seat saw it. */
export function sceneOf(
  { replay, client, gameReplay }: LoadedReplay,
  playhead: Playhead,
  seat: number | undefined,
): [RoomContextValue, Secrets] {
  const frame = replay.frameAt(playhead.ms);
  const { table, secrets } = seenBy(frame, seat);
  const live: Scene = {
    view: {
      ...frame.view,
      public: { ...frame.view?.public, table },
      private: gameReplay.mergeSecrets?.(secrets),
    } as View,
    table,
    players: replay.players,
    playerId: "",
    withheld: replay.withheld,
    clock: replay.clockAt(playhead.ms),
    drawing: (canvasId) => replay.drawingAt(canvasId, playhead.ms),
  };
  const room = create(RoomSchema, { tournamentId: table.tournamentId });
  return [{ client, live, room, isTable: true, teamNames: replay.teamNames }, secrets];
}
