import type { MessageInitShape } from "@bufbuild/protobuf";
import type { MoveSchema } from "../gen/inktable/v1/game_pb.js";

/** A move of any game, for `Live.play`. */
export type Move = NonNullable<MessageInitShape<typeof MoveSchema>["kind"]>;

function hostMove(move: "pause" | "resume" | "abandon"): Move {
  return { case: "table", value: { kind: { case: move, value: {} } } };
}

/** The host's moves, which every game has. */
export const tableMoves = {
  pause: () => hostMove("pause"),
  resume: () => hostMove("resume"),
  abandon: () => hostMove("abandon"),
};
