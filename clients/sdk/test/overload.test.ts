import { expect, test, vi } from "vitest";
import { Client, moves, Refusal } from "../src/index.js";
import { connect, GAME, server } from "./server.js";

const WAIT_5_S = { retry_after_ms: "5000" };
const WAIT_20_S = { retry_after_ms: "20000" };

/** Lets the current socket fall silent, and gives how long the client kept it. */
async function msUntilDropped(): Promise<number> {
  const [socket, since] = [server.socket, performance.now()];
  while (!socket.isClosed) await vi.advanceTimersByTimeAsync(100);
  const keptMs = performance.now() - since;
  while (server.socket === socket) await vi.advanceTimersByTimeAsync(100);
  return keptMs;
}

test.each(["RATE_LIMITED", "STORAGE_FULL"])("a call waits out a short %s", async (reason) => {
  server.refusal = { reason, metadata: WAIT_5_S };
  const listed = new Client("http://inktable.test").events(GAME);
  await vi.advanceTimersByTimeAsync(5000);
  expect(server.callTimes).toHaveLength(1);
  server.refusal = undefined;
  await vi.advanceTimersByTimeAsync(100);
  expect(await listed).toEqual([]);
});

test.each([
  { reason: "OVERLOADED", metadata: WAIT_5_S },
  { reason: "RATE_LIMITED", metadata: WAIT_20_S },
  { reason: "STORAGE_FULL", metadata: WAIT_20_S },
])("a call throws %o at once", async (refusal) => {
  server.refusal = refusal;
  await expect(new Client("http://inktable.test").events(GAME)).rejects.toMatchObject(refusal);
});

test.each(["OVERLOADED", "RATE_LIMITED"])("a channel closed with a long %s comes back after it", async (reason) => {
  const { live } = connect();
  server.socket.push({ case: "closing", value: { reason, metadata: WAIT_20_S } });
  await vi.advanceTimersByTimeAsync(20_000);
  expect([live.status, server.sockets.length]).toEqual(["reconnecting", 1]);
  await vi.advanceTimersByTimeAsync(100);
  server.socket.accept({ version: 1 });
  expect([live.status, server.sockets.length]).toEqual(["open", 2]);
});

test("a move that is not answered, though heartbeats come, is sent again on a new connection", async () => {
  const { live } = connect();
  void live.play(moves.table.pause());
  const deaf = server.socket;
  await server.idle(10_000);
  expect(deaf.isClosed).toBe(false);
  await server.idle(1000);

  expect(server.socket).not.toBe(deaf);
  expect(server.socket.accept({ version: 1 }).sent("play")).toEqual(deaf.sent("play"));
  await server.idle(5000);
  expect(server.sockets).toHaveLength(2);
});

test("a slow server is given longer each time, until it has been steady", async () => {
  connect();
  for (const limitMs of [2500, 5000, 10_000, 10_000]) {
    expect(await msUntilDropped()).toBe(limitMs);
    server.socket.accept({ version: 1 });
  }
  await server.idle(11_000);
  server.socket.tick();
  expect(await msUntilDropped()).toBe(2500);
});

test("in a long outage the tries grow rarer, but never stop", async () => {
  server.refusal = { reason: "UNAVAILABLE" };
  void new Client("http://inktable.test", { patienceMs: Number.POSITIVE_INFINITY }).events(GAME);
  await vi.advanceTimersByTimeAsync(120_000);
  const [before = 0, last = 0] = server.callTimes.slice(-2);
  expect(last - before).toBeGreaterThanOrEqual(2499);
  expect(performance.now() - last).toBeLessThanOrEqual(5000);
});

test.each([
  ["UNAVAILABLE", true, true],
  ["INTERNAL", true, true],
  ["RATE_LIMITED", true, false],
  ["OVERLOADED", true, false],
  ["STORAGE_FULL", true, false],
  ["ROOM_FULL", false, false],
])("%s is retryable as in the Python SDK, and passing as in release 0.1.0", (reason, isRetryable, isPassing) => {
  const refusal = new Refusal({ reason, message: "" });
  expect([refusal.isRetryable, refusal.isPassing]).toEqual([isRetryable, isPassing]);
});
