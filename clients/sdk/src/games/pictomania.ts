import type { MessageInitShape } from "@bufbuild/protobuf";
import type { PictomaniaMoveSchema } from "../gen/inktable/v1/pictomania_pb.js";
import type { Move } from "./table.js";

function pictomaniaMove(kind: MessageInitShape<typeof PictomaniaMoveSchema>["kind"]): Move {
  return { case: "pictomania", value: { kind } };
}

export const pictomaniaMoves = {
  ready: () => pictomaniaMove({ case: "ready", value: {} }),
  guess: (pile: number, number: number) => pictomaniaMove({ case: "guess", value: { pile, number } }),
  finish: () => pictomaniaMove({ case: "finish", value: {} }),
};
