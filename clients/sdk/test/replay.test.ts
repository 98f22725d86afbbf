import { fromBinary, toBinary } from "@bufbuild/protobuf";
import { expect, test, vi } from "vitest";
import { GameCommitSchema } from "../src/gen/inktable/v1/game_log_pb.js";
import { Client, create, PlayBackRequestSchema, PlayBackResponseSchema, Replay } from "../src/index.js";

function range(from: number, until: number): number[] {
  return Array.from({ length: until - from }, (_, index) => from + index);
}

/** A commit whose one event lists a round's guesses. */
function commitWith(guessCount: number) {
  const guesses = range(0, guessCount).map((id) => ({ id, text: "x".repeat(80) }));
  const kind = { case: "noLimite", value: { kind: { case: "revealed", value: { guesses } } } } as const;
  return create(GameCommitSchema, { version: 1, events: [{ event: { kind } }] });
}

test.each([
  [100, range(0, 100)],
  [500, range(500 - 64, 500)],
])("an archive's event with %i guesses is sent whole or with its latest 64", async (guessCount, sentIds) => {
  const bodies: Uint8Array[] = [];
  vi.stubGlobal("fetch", async (_url: string, { body }: { body: Uint8Array }) => {
    bodies.push(body);
    const answer = toBinary(PlayBackResponseSchema, create(PlayBackResponseSchema, { frames: [{}] }));
    return new Response(answer, { headers: { "content-type": "application/proto" } });
  });
  const archive = { gameId: "game", players: [], commits: [commitWith(guessCount)], ink: [] };

  await Replay.ofArchive(new Client("http://inktable.test"), archive);

  const revealed = { guesses: sentIds.map((id) => ({ id })) };
  expect(bodies.map((body) => fromBinary(PlayBackRequestSchema, body))).toMatchObject([
    { commits: [{ events: [{ event: { kind: { value: { kind: { value: revealed } } } } }] }] },
  ]);
  expect(archive.commits).toEqual([commitWith(guessCount)]);
});
