/** Feeds the game's own components from a replay. They get a view without a seat, so they offer no moves. */

import { create, mayWatch, RoomSchema, tableOf, type View } from "@inktable/sdk";
import type { Secrets } from "../games/definition";
import type { RoomContextValue, Scene } from "../room/context";
import type { LoadedReplay } from "./loading";
import type { Playhead } from "./playhead";

/** A replay's moment as a seat saw it. Without a seat everything is shown. A removed seat sees as a spectator. */
export function sceneOf(
  { replay, client, gameReplay }: LoadedReplay,
  playhead: Playhead,
  seat: number | undefined,
): [RoomContextValue, Secrets] {
  const frame = replay.frameAt(playhead.ms);
  const whole = tableOf(frame);
  const viewer = seat === undefined || whole.seats[seat]?.removed ? undefined : seat;
  const secrets = frame.secrets.map((each, owner) => (seat === undefined || owner === viewer ? each : undefined));
  const canvases = whole.canvases.map((canvas) => ({
    ...canvas,
    spectatorsWatch: seat === undefined || mayWatch(whole, canvas, viewer),
  }));
  const table = { ...whole, canvases };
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
  const room = create(RoomSchema, { tournamentId: whole.tournamentId });
  return [{ client, live, room, isTable: true, teamNames: replay.teamNames }, secrets];
}
