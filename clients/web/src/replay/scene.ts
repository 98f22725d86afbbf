/** Feeds the game's own components from a replay. They get a view without a seat, so they offer no moves. */

import {
  type Client,
  create,
  type Frame,
  mayWatch,
  NoLimitePrivateSchema,
  type PrivateState,
  PrivateStateSchema,
  RoomSchema,
  tableOf,
  type View,
} from "@inktable/sdk";
import type { Presence, Scene } from "../room/context";
import type { Playhead } from "./playhead";

/** By seat: the secrets that are shown. */
export type Secrets = (PrivateState | undefined)[];

/** Without a seat, everything is shown. A removed seat sees what a spectator does. */
export function sceneOf(playhead: Playhead, client: Client, seat: number | undefined): [Presence, Secrets] {
  const { replay } = playhead;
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
    view: { ...frame.view, public: { ...frame.view?.public, table }, private: pooled(frame, secrets) } as View,
    table,
    players: replay.players,
    playerId: "",
    clock: replay.clockAt(playhead.ms),
    drawing: (canvasId) => replay.drawingAt(canvasId, playhead.ms),
  };
  const room = create(RoomSchema, { tournamentId: whole.tournamentId });
  return [{ client, live, room, isTable: true }, secrets];
}

/** No Limite's secrets, as if one seat held them all. */
function pooled(frame: Frame, secrets: Secrets): PrivateState | undefined {
  if (frame.view?.public?.game.case !== "noLimite") return undefined;
  const all = secrets.flatMap((each) => (each?.game.case === "noLimite" ? [each.game.value] : []));
  const value = create(NoLimitePrivateSchema, {
    words: all.find((each) => each.words.length > 0)?.words,
    lines: all.flatMap((each) => each.lines),
    teamGuesses: all.flatMap((each) => each.teamGuesses),
    closeGuessIds: all.flatMap((each) => each.closeGuessIds),
  });
  return create(PrivateStateSchema, { game: { case: "noLimite", value } });
}
