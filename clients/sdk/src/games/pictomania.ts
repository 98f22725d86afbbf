import type { MessageInitShape } from "@bufbuild/protobuf";
import type { PictomaniaMoveSchema } from "../gen/inktable/v1/pictomania_pb.js";
import type { Move } from "./table.js";

function pictomaniaMove(kind: MessageInitShape<typeof PictomaniaMoveSchema>["kind"]): Move {
  return { case: "pictomania", value: { kind } };
}

export const pictomaniaMoves = {
  ready: () => pictomaniaMove({ case: "ready", value: {} }),
  /** `symbol` names the list of the word that you mean, for the reveal and the gallery. Only the number scores. */
  guess: (pile: number, number: number, symbol?: number) =>
    pictomaniaMove({ case: "guess", value: { pile, number, ...(symbol !== undefined && { symbol }) } }),
  finish: () => pictomaniaMove({ case: "finish", value: {} }),
};
