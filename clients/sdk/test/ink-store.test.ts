import { expect, test } from "vitest";
import { Client, GameStatus, type InkStore, type Live } from "../src/index.js";
import { INK_STORE_CHARS } from "../src/ink-store.js";
import { GAME, server } from "./server.js";

const CANVAS = 3;

function memoryStore(text = ""): InkStore {
  return {
    read: () => text,
    write: (written) => {
      text = written;
    },
  };
}

/** Opens a channel as a page that has just loaded does. */
function load(inkStore: InkStore, { gameId = GAME, canvas = {}, status = GameStatus.PLAYING } = {}): Live {
  const live = new Client("http://inktable.test").live("room", { inkStore });
  const table = { round: 1, status, canvases: [{ id: CANVAS, open: true, penSeat: 0, ...canvas }] };
  const view = { gameId, version: 1, seat: 0, public: { table } };
  server.socket.onopen?.();
  server.socket.push({ case: "welcome", value: { penEpoch: BigInt(server.sockets.length) } });
  server.socket.push({ case: "game", value: { view, players: [{ name: "Ana" }] } });
  return live;
}

function line(live: Live, x: number, points = 1): void {
  const stroke = live.beginStroke(CANVAS, { colour: 0, width: 24 });
  for (let count = 0; count < points; count++) stroke.add(x, 3000, 20_000);
  stroke.end();
}

function sentChunks() {
  return server.socket.sent("ink").flatMap((request) => request.chunks);
}

function confirm(chunks = sentChunks()): void {
  const keys = chunks.map(({ canvasId, penEpoch, sequence }) => ({ canvasId, penEpoch, sequence }));
  server.socket.push({ case: "inkStored", value: { gameId: GAME, keys } });
}

test("after a reload the unstored ink shows, is sent under its old keys, and then leaves the store", () => {
  const store = memoryStore();
  const before = load(store);
  for (const x of [1, 2, 3]) line(before, x);
  before.undo(CANVAS);
  const chunks = sentChunks();
  confirm(chunks.slice(0, 1));

  const live = load(store);
  expect(sentChunks()).toEqual(chunks.slice(1));
  server.socket.push({ case: "ink", value: { gameId: GAME, chunks: chunks.slice(0, 1) } });
  line(live, 4);
  expect(live.drawing(CANVAS).strokes.map((stroke) => stroke.x)).toEqual([[1], [2], [4]]);
  confirm();
  expect(store.read()).toBe("");
});

test("a reload during a pause keeps the ink for when play resumes", () => {
  const store = memoryStore();
  line(load(store), 1);
  load(store, { status: GameStatus.PAUSED });
  expect(sentChunks()).toEqual([]);
  load(store);
  expect(sentChunks()).toHaveLength(1);
});

test.each([{ gameId: "rematch" }, { canvas: { open: false } }, { canvas: { penSeat: 1 } }, { canvas: { id: 9 } }])(
  "ink is not taken up after %j",
  (change) => {
    const store = memoryStore();
    line(load(store), 1);
    expect(load(store, change).drawing(CANVAS).strokes).toEqual([]);
    expect(sentChunks()).toEqual([]);
  },
);

test("a full store keeps the oldest ink", () => {
  const store = memoryStore();
  const live = load(store);
  for (let x = 200; x < 260; x++) line(live, x, 1000);
  const chunks = sentChunks();
  expect(store.read()?.length).toBeLessThanOrEqual(INK_STORE_CHARS);
  load(store);
  const { length } = sentChunks();
  expect(length).toBeGreaterThan(chunks.length / 2);
  expect(length).toBeLessThan(chunks.length);
  expect(sentChunks()).toEqual(chunks.slice(0, length));
});

test("a store that is damaged or refuses to write stops no drawing", () => {
  const write = () => {
    throw new Error("The quota is exceeded.");
  };
  line(load({ read: () => `${GAME} ???`, write }), 1);
  expect(sentChunks()).toHaveLength(1);
});
