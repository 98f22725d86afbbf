import type { MessageInitShape } from "@bufbuild/protobuf";
import type { MoveSchema } from "../gen/inktable/v1/game_pb.js";

/** A move of any game, for `Live.play`. */
export type Move = NonNullable<MessageInitShape<typeof MoveSchema>["kind"]>;

function tableMove(move: "pause" | "resume" | "abandon" | "finish" | "hold" | "release"): Move {
  return { case: "table", value: { kind: { case: move, value: {} } } };
}

/** The moves that every game has. */
export const tableMoves = {
  pause: () => tableMove("pause"),
  resume: () => tableMove("resume"),
  abandon: () => tableMove("abandon"),
  /** Ends the game, and ranks the sides by the score so far. */
  finish: () => tableMove("finish"),
  /** Stops the clock, for a player who is alone with bots. */
  hold: () => tableMove("hold"),
  release: () => tableMove("release"),
};
