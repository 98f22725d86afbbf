import { expect, test, vi } from "vitest";
import { HELD_UPDATES } from "../src/events.js";
import { CALL_PATIENCE_MS, connect, GAME, server } from "./server.js";

/** Connects, and notes in one list each event's version and each loss. */
function listen(options: { patienceMs?: number } = {}) {
  const { live } = connect(options);
  const heard: unknown[] = [];
  live.on("event", (event) => heard.push(event.version));
  live.on("eventsLost", ({ reason }, range) => heard.push({ reason, ...range }));
  return { live, heard };
}

/** Misses versions 2 and 3, whose backfill is refused, and then gets version 4 on the channel. */
async function missEvents(reason: string, metadata = {}): Promise<void> {
  server.refusal = { reason, metadata };
  (await server.reconnect({ version: 3 })).update({ version: 4 });
}

function lost(reason: string) {
  return { reason, gameId: GAME, afterVersion: 1, untilVersion: 3 };
}

test("events come once, though updates overlap, and need no call", async () => {
  const { heard } = listen();
  server.socket.update({ version: 2 });
  server.socket.update({ version: 2 });
  server.socket.update({ version: 4, afterVersion: 1 });
  await server.idle(1);
  expect(heard).toEqual([2, 3, 4]);
  expect(server.callTimes).toEqual([]);
});

test("a backfill is retried through a long outage, while the view goes on and later events wait", async () => {
  const { live, heard } = listen();
  await missEvents("UNAVAILABLE");
  await server.idle(60_000);
  expect(live.view?.version).toBe(4);
  expect(heard).toEqual([]);

  server.refusal = undefined;
  await server.idle(5000);
  expect(heard).toEqual([2, 3, 4]);
});

test("a backfill waits out a rate limit that a call would throw", async () => {
  const { heard } = listen();
  await missEvents("RATE_LIMITED", { retry_after_ms: "30000" });
  await server.idle(1);
  server.refusal = undefined;
  await server.idle(29_000);
  expect(server.callTimes).toHaveLength(1);
  await server.idle(2000);
  expect(heard).toEqual([2, 3, 4]);
});

test("the waits between tries grow", async () => {
  listen();
  await missEvents("RATE_LIMITED", { retry_after_ms: "6000" });
  await server.idle(60_000);
  const waitsMs = server.callTimes.slice(1).map((atMs, index) => atMs - (server.callTimes[index] as number) - 6000);
  expect(waitsMs[0]).toBeLessThanOrEqual(50);
  expect(waitsMs.at(-1)).toBeGreaterThanOrEqual(500);
});

test("beyond the limit, held events are fetched instead, and none is lost", async () => {
  const { heard } = listen();
  await missEvents("UNAVAILABLE");
  await server.idle(1);
  const last = HELD_UPDATES + 10;
  for (let version = 5; version <= last; version++) server.socket.update({ version });
  const refusedCalls = server.callTimes.length;
  server.refusal = undefined;
  await server.idle(2000);
  expect(heard).toEqual(Array.from({ length: last - 1 }, (_, index) => index + 2));
  expect(server.callTimes.length - refusedCalls).toBe(2);
});

test("a game's missed end comes before the rematch's events", async () => {
  const { heard } = listen();
  server.versions.set(GAME, 3);
  (await server.reconnect({ gameId: "rematch", version: 10 })).update({ gameId: "rematch", version: 11 });
  await server.idle(1);
  expect(heard).toEqual([2, 3, 11]);
});

test("a final refusal is reported in the missed events' place, and later events follow", async () => {
  const { live, heard } = listen();
  await missEvents("TOKEN_EXPIRED");
  await server.idle(10_000);
  expect(heard).toEqual([lost("TOKEN_EXPIRED"), 4]);
  expect(server.callTimes).toHaveLength(1);
  expect(live.status).toBe("open");
});

test("a loss that nobody listens for is logged", async () => {
  const logged = vi.spyOn(console, "error").mockImplementation(() => {});
  connect().live.on("event", () => {});
  await missEvents("TOKEN_EXPIRED");
  await server.idle(1);
  expect(logged.mock.calls).toMatchObject([[{ reason: "TOKEN_EXPIRED" }]]);
});

test("a backfill is given up when the channel's patience has run out", async () => {
  const { heard } = listen({ patienceMs: 20_000 });
  await missEvents("UNAVAILABLE");
  await server.idle(20_000);
  expect(heard).toEqual([]);
  await server.idle(10_000);
  expect(heard).toEqual([lost("UNAVAILABLE"), 4]);
});

test("a backfill is given up when the channel has failed", async () => {
  const { heard } = listen();
  await missEvents("UNAVAILABLE");
  server.socket.push({ case: "closing", value: { reason: "ROOM_CLOSED" } });
  await vi.advanceTimersByTimeAsync(10_000);
  expect(heard).toEqual([lost("UNAVAILABLE"), 4]);
});

test.each([
  ["UNAVAILABLE", {}],
  ["RATE_LIMITED", { retry_after_ms: "30000" }],
])("closing the channel ends a backfill that met %s, and leaves no timer", async (reason, metadata) => {
  const { live, heard } = listen();
  await missEvents(reason, metadata);
  await server.idle(1);
  live.close();
  await vi.advanceTimersByTimeAsync(CALL_PATIENCE_MS + 1000);
  expect(vi.getTimerCount()).toBe(0);
  expect(heard).toEqual([lost(reason), 4]);
});

test("a backfill that is under way when the channel closes still delivers", async () => {
  const { live, heard } = listen();
  server.socket.update({ version: 3, afterVersion: 3 });
  live.close();
  await vi.advanceTimersByTimeAsync(0);
  expect(heard).toEqual([2, 3]);
});

test("a listener that throws costs nobody an event", async () => {
  vi.spyOn(console, "error").mockImplementation(() => {});
  const { live, heard } = listen();
  const fail = () => {
    throw new Error("a bug in the caller");
  };
  live.on("event", fail);
  live.on("change", fail);
  expect(() => server.socket.update({ version: 3, afterVersion: 1 })).toThrow("a bug in the caller");
  await server.idle(1);
  expect(heard).toEqual([2, 3]);
});
