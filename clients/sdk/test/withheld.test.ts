import { type DescMessage, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import { expect, test, vi } from "vitest";
import {
  ArchiveError,
  Client,
  create,
  ListFramesResponseSchema,
  ListInkBatchesResponseSchema,
  Replay,
  readArchive,
} from "../src/index.js";
import { connect, GAME, server } from "./server.js";

const CANVAS = 3;
const GUESSES = [
  { id: 2, text: "rude" },
  { id: 3, text: "kind" },
];
const MASKED = [
  { text: "***", withheld: true },
  { text: "kind", withheld: false },
];
const DOT = { canvasId: CANVAS, kind: { case: "stroke" as const, value: { x: [1], y: [1], tMs: [0], width: 9 } } };

function viewWithGuesses(version: number) {
  const table = { round: 1, canvases: [{ id: CANVAS }] };
  return { gameId: GAME, version, public: { table, game: { case: "noLimite", value: { guesses: GUESSES } } } as const };
}

test("a withheld canvas is blanked, and its ink is neither sent again nor shown again", async () => {
  const { live } = connect();
  const stroke = live.beginStroke(CANVAS, { colour: 0, width: 24 });
  for (const x of [1, 2]) stroke.add(x, 0);

  server.socket.push({ case: "withheld", value: { gameId: GAME, canvasIds: [CANVAS] } });
  stroke.add(3, 0);
  stroke.end();
  server.socket.push({ case: "ink", value: { gameId: GAME, chunks: [DOT] } });

  expect(live.drawing(CANVAS)).toMatchObject({ strokes: [], wet: { x: [] } });
  expect(server.socket.sent("ink")).toHaveLength(1);
  expect((await server.reconnect({ version: 1 })).sent("ink")).toEqual([]);
});

test("a withheld guess leaves the view at the same version, and events that are still to be delivered", async () => {
  const { live } = connect();
  const [onEvent, onChange] = [vi.fn(), vi.fn()];
  live.on("event", onEvent);
  const kind = { case: "noLimite", value: { kind: { case: "revealed", value: { guesses: GUESSES } } } } as const;
  const events = [{ version: 4, kind }];
  server.socket.push({ case: "game", value: { view: viewWithGuesses(4), afterVersion: 1, events } });
  live.on("change", onChange);

  server.socket.push({ case: "withheld", value: { gameId: GAME, guessIds: [2] } });
  await vi.advanceTimersByTimeAsync(0);

  expect(onChange).toHaveBeenCalledOnce();
  expect(live.view?.public?.game.value).toMatchObject({ guesses: MASKED });
  expect(onEvent.mock.calls).toMatchObject([[{ kind: { value: { kind: { value: { guesses: MASKED } } } } }]]);
  server.socket.update({ gameId: "rematch", version: 1 }, [{ name: "Ana" }]);
  expect(live.withheld.guessIds).toEqual([]);
});

test("a replay drops what was taken down since it was fetched", async () => {
  const answers: Uint8Array<ArrayBuffer>[] = [];
  const answer = <Schema extends DescMessage>(schema: Schema, fields: MessageInitShape<Schema>) =>
    answers.push(toBinary(schema, create(schema, fields)));
  vi.stubGlobal(
    "fetch",
    async () => new Response(answers.shift(), { headers: { "content-type": "application/proto" } }),
  );
  answer(ListFramesResponseSchema, { frames: [1, 2].map((version) => ({ view: viewWithGuesses(version) })) });
  answer(ListInkBatchesResponseSchema, { batches: [{ chunks: [DOT] }] });
  const replay = await Replay.ofGame(new Client("http://inktable.test"), GAME);
  expect(replay.drawingAt(CANVAS, 1000).strokes).toHaveLength(1);

  const withheld = { gameId: GAME, canvasIds: [CANVAS], guessIds: [2] };
  answer(ListFramesResponseSchema, { withheld });
  answer(ListInkBatchesResponseSchema, { withheld });
  await replay.fetchMore();

  const [first, second] = replay.frames.map((frame) => frame.view?.public);
  expect(first?.game.value).toMatchObject({ guesses: MASKED });
  expect(second).toBe(first);
  expect(replay.drawingAt(CANVAS, 1000).strokes).toEqual([]);
  expect(replay.withheld).toMatchObject(withheld);
});

test("an archive says what it withholds, and a later format is refused", async () => {
  const file = (formatVersion: number) => {
    const header = { formatVersion, withheld: { guessIds: [2] } };
    return new Blob([
      [{ header }, { commit: {} }, { end: { commits: 1 } }].map((line) => JSON.stringify(line)).join("\n"),
    ]);
  };
  expect((await readArchive(file(2))).withheld?.guessIds).toEqual([2]);
  await expect(readArchive(file(3))).rejects.toEqual(new ArchiveError("newer"));
});
