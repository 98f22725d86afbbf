import type { MessageInitShape } from "@bufbuild/protobuf";
import type { LineColour, NoLimiteMove_RuleSchema, NoLimiteMoveSchema } from "../gen/inktable/v1/no_limite_pb.js";
import type { Move } from "./table.js";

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

export const noLimiteMoves = {
  roll: (colour: LineColour) => noLimiteMove({ case: "roll", value: { colour } }),
  chooseLine: (line: number) => noLimiteMove({ case: "chooseLine", value: { line } }),
  arrange: (cards: number[]) => noLimiteMove({ case: "arrange", value: { cards } }),
  order: (cards: number[]) => noLimiteMove({ case: "order", value: { cards } }),
  acceptOrder: () => noLimiteMove({ case: "acceptOrder", value: {} }),
  guess: (text: string) => noLimiteMove({ case: "guess", value: { text } }),
  takeCard: (slot: number) => noLimiteMove({ case: "takeCard", value: { slot } }),
  ready: () => noLimiteMove({ case: "ready", value: {} }),
  challenge: () => noLimiteMove({ case: "challenge", value: {} }),
  hold: () => noLimiteMove({ case: "hold", value: {} }),
  release: () => noLimiteMove({ case: "release", value: {} }),
  voidCard: (slot: number, reason: string) => rule(slot, reason, { case: "voidCard", value: {} }),
  awardToGuess: (slot: number, guessId: number, reason: string) =>
    rule(slot, reason, { case: "awardToGuess", value: guessId }),
  awardToTeam: (slot: number, team: number, reason: string) => rule(slot, reason, { case: "awardToTeam", value: team }),
};
