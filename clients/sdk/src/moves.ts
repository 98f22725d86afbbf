/** Every move, for `Live.play`. */

import type { MessageInitShape } from "@bufbuild/protobuf";
import type { MoveSchema } from "./gen/inktable/v1/game_pb.js";
import type { LineColour, NoLimiteMove_RuleSchema, NoLimiteMoveSchema } from "./gen/inktable/v1/no_limite_pb.js";
import type { PictomaniaMoveSchema } from "./gen/inktable/v1/pictomania_pb.js";

export type Move = NonNullable<MessageInitShape<typeof MoveSchema>["kind"]>;

function hostMove(move: "pause" | "resume" | "abandon"): Move {
  return { case: "table", value: { kind: { case: move, value: {} } } };
}

function pictomaniaMove(kind: MessageInitShape<typeof PictomaniaMoveSchema>["kind"]): Move {
  return { case: "pictomania", value: { kind } };
}

function noLimiteMove(kind: MessageInitShape<typeof NoLimiteMoveSchema>["kind"]): Move {
  return { case: "noLimite", value: { kind } };
}

function rule(
  slot: number,
  reason: string,
  decision: MessageInitShape<typeof NoLimiteMove_RuleSchema>["decision"],
): Move {
  return noLimiteMove({ case: "rule", value: { slot, reason, decision } });
}

export const table = {
  pause: () => hostMove("pause"),
  resume: () => hostMove("resume"),
  abandon: () => hostMove("abandon"),
};

export const pictomania = {
  ready: () => pictomaniaMove({ case: "ready", value: {} }),
  guess: (pile: number, number: number) => pictomaniaMove({ case: "guess", value: { pile, number } }),
  finish: () => pictomaniaMove({ case: "finish", value: {} }),
};

export const noLimite = {
  roll: (colour: LineColour) => noLimiteMove({ case: "roll", value: { colour } }),
  chooseLine: (line: number) => noLimiteMove({ case: "chooseLine", value: { line } }),
  order: (cards: number[]) => noLimiteMove({ case: "order", value: { cards } }),
  acceptOrder: () => noLimiteMove({ case: "acceptOrder", value: {} }),
  guess: (text: string) => noLimiteMove({ case: "guess", value: { text } }),
  takeCard: (slot: number) => noLimiteMove({ case: "takeCard", value: { slot } }),
  ready: () => noLimiteMove({ case: "ready", value: {} }),
  challenge: () => noLimiteMove({ case: "challenge", value: {} }),
  voidCard: (slot: number, reason: string) => rule(slot, reason, { case: "voidCard", value: {} }),
  awardToGuess: (slot: number, guessId: number, reason: string) =>
    rule(slot, reason, { case: "awardToGuess", value: guessId }),
  awardToTeam: (slot: number, team: number, reason: string) => rule(slot, reason, { case: "awardToTeam", value: team }),
};
