import { expect, test, vi } from "vitest";
import { CANVAS_HEIGHT, CANVAS_WIDTH, GameStatus, type InkChunk, type Live } from "../src/index.js";
import { connect, GAME, server } from "./server.js";

const CANVAS = 3;
const STYLE = { colour: 0xff0000, width: 24 };

function dot(live: Live, x: number): void {
  const stroke = live.beginStroke(CANVAS, STYLE);
  stroke.add(x, 0);
  stroke.end();
}

function sentChunks(): InkChunk[] {
  return server.socket.sent("ink").flatMap((request) => request.chunks);
}

function sentStrokes() {
  return sentChunks().map(({ kind }) => (kind.case === "stroke" ? kind.value : kind.case));
}

function keysOf(chunks: InkChunk[]) {
  return chunks.map(({ canvasId, penEpoch, sequence }) => ({ canvasId, penEpoch, sequence }));
}

function store(chunks: InkChunk[]): void {
  server.socket.push({ case: "inkStored", value: { gameId: GAME, keys: keysOf(chunks) } });
}

function refuse(chunks: InkChunk[], reason: string, metadata = {}): void {
  server.socket.push({
    case: "inkRefused",
    value: { gameId: GAME, keys: keysOf(chunks), error: { reason, metadata } },
  });
}

test("a stroke's first point is sent at once, and the rest every 50 ms", async () => {
  const { live } = connect();
  const stroke = live.beginStroke(CANVAS, STYLE);
  for (const x of [1, 2, 3]) stroke.add(x, 0);
  await vi.advanceTimersByTimeAsync(49);
  expect(sentStrokes()).toMatchObject([{ ...STYLE, x: [1], continues: false }]);
  expect(live.drawing(CANVAS).wet.x).toEqual([2, 3]);

  await vi.advanceTimersByTimeAsync(1);
  stroke.add(4, 0);
  stroke.end();
  expect(sentStrokes().slice(1)).toMatchObject([
    { x: [2, 3], continues: true },
    { x: [4], tMs: [50], continues: true },
  ]);
  expect(live.drawing(CANVAS).strokes).toMatchObject([{ x: [1, 2, 3, 4] }]);
});

test("points stay on the canvas, and a chunk holds at most 512", () => {
  const stroke = connect().live.beginStroke(CANVAS, STYLE);
  stroke.add(-5, Number.NaN);
  for (let count = 0; count < 513; count++) stroke.add(1e6, 1e6);
  stroke.end();
  expect(sentStrokes()).toMatchObject([
    { x: [0], y: [0] },
    { x: Array(512).fill(CANVAS_WIDTH - 1) },
    { y: [CANVAS_HEIGHT - 1] },
  ]);
});

test("an undo ends the open stroke first, and takes all of it back", () => {
  const { live } = connect();
  const stroke = live.beginStroke(CANVAS, STYLE);
  for (const x of [1, 2]) stroke.add(x, 0);
  live.undo(CANVAS);
  expect(sentStrokes()).toMatchObject([{ x: [1] }, { x: [2] }, "undo"]);
  expect(live.drawing(CANVAS).strokes).toEqual([]);
});

test("only unstored ink is sent again after a reconnection, and new ink takes the new epoch", async () => {
  const { live } = connect();
  for (const x of [1, 2]) dot(live, x);
  const before = sentChunks();
  store(before.slice(0, 1));

  await server.reconnect({ version: 1 });
  server.socket.tick();
  expect(sentChunks()).toEqual(before.slice(1));
  dot(live, 3);
  expect(sentChunks().map((chunk) => chunk.penEpoch)).toEqual([1n, 2n]);
});

test("ink is sent again in requests of at most 32 chunks", async () => {
  const { live } = connect();
  for (let x = 0; x < 40; x++) dot(live, x);
  const socket = await server.reconnect({ version: 1 });
  expect(socket.sent("ink").map((request) => request.chunks.length)).toEqual([32, 8]);
});

test("a game's ink is not sent to the next game", async () => {
  dot(connect().live, 1);
  await server.reconnect({ gameId: "rematch", version: 1 });
  expect(sentChunks()).toEqual([]);
});

test("your own ink shows once, though the server relays it back", () => {
  const { live } = connect();
  dot(live, 1);
  server.socket.push({ case: "ink", value: { gameId: GAME, chunks: sentChunks() } });
  expect(live.drawing(CANVAS).strokes).toHaveLength(1);
});

test("inkSettled waits until every chunk is stored", async () => {
  const { live } = connect();
  for (const x of [1, 2]) dot(live, x);
  const settled = vi.fn();
  void live.inkSettled().then(settled);
  store(sentChunks().slice(0, 1));
  await server.idle(1000);
  expect(settled).not.toHaveBeenCalled();
  store(sentChunks().slice(1));
  await server.idle(1);
  expect(settled).toHaveBeenCalled();
});

test("ink that is refused for good leaves the drawing, and is reported", () => {
  const { live } = connect();
  const reasons: string[] = [];
  live.on("inkRefused", (refusal) => reasons.push(refusal.reason));
  for (const x of [1, 2]) dot(live, x);
  refuse(sentChunks().slice(1), "CANVAS_FULL");
  server.socket.tick();
  expect(reasons).toEqual(["CANVAS_FULL"]);
  expect(live.drawing(CANVAS).strokes).toMatchObject([{ x: [1] }]);
  expect(sentChunks()).toHaveLength(2);
});

test("ink that a pause refused is kept, and sent when play resumes", () => {
  const { live } = connect();
  dot(live, 1);
  const [chunk] = sentChunks();
  server.socket.update({ version: 2, status: GameStatus.PAUSED });
  refuse(sentChunks(), "CANVAS_CLOSED");
  server.socket.tick();
  expect(sentChunks()).toEqual([chunk]);
  server.socket.update({ version: 3 });
  expect(sentChunks()).toEqual([chunk, chunk]);
});

test("rate-limited ink is sent again after the wait that the server asked for", async () => {
  dot(connect().live, 1);
  const [chunk] = sentChunks();
  refuse(sentChunks(), "RATE_LIMITED", { retry_after_ms: "2000" });
  await server.idle(1999);
  server.socket.tick();
  expect(sentChunks()).toEqual([chunk]);
  await server.idle(1);
  server.socket.tick();
  expect(sentChunks()).toEqual([chunk, chunk]);
});
