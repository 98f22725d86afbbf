import { expect, test, vi } from "vitest";
import { moves } from "../src/index.js";
import { connect, GAME, server } from "./server.js";

const MOVE = moves.table.pause();

/** Answers the latest move, as accepted at version 2 or with an error. */
function answer(error?: { reason: string; metadata?: Record<string, string> }): void {
  const { requestId } = server.socket.sent("play").at(-1) ?? {};
  const kind = error ? ({ case: "error", value: error } as const) : ({ case: "play", value: { version: 2 } } as const);
  server.socket.push({ case: "answer", value: { requestId, kind } });
}

test("an unanswered move and chat message are sent again, unchanged, on the next connection", async () => {
  const { live } = connect();
  const played = live.play(MOVE);
  void live.say("hi");
  const first = server.socket;
  expect(first.sent("play")).toMatchObject([{ gameId: GAME, requestId: expect.stringMatching(/./) }]);
  expect(first.sent("chat")).toMatchObject([{ text: "hi" }]);

  const second = await server.reconnect({ version: 2 });

  expect(second.sent("play")).toEqual(first.sent("play"));
  expect(second.sent("chat")).toEqual(first.sent("chat"));
  answer();
  expect(await played).toMatchObject({ version: 2 });
});

test("a move that meets silence is sent again on a new connection", async () => {
  const { live } = connect();
  void live.play(MOVE);
  const silent = server.socket;
  await vi.advanceTimersByTimeAsync(2600);

  expect(server.socket).not.toBe(silent);
  expect(server.socket.accept({ version: 1 }).sent("play")).toHaveLength(1);
  expect(server.socket.sent("play")).toEqual(silent.sent("play"));
});

test("an answered move is not sent again", async () => {
  const { live } = connect();
  void live.play(MOVE);
  answer();
  expect((await server.reconnect({ version: 2 })).sent("play")).toEqual([]);
});

test("a move resolves only once the view shows it", async () => {
  const { live } = connect();
  const shown = live.play(MOVE).then(() => live.view?.version);
  answer();
  await server.idle(1000);
  server.socket.update({ version: 2 });
  expect(await shown).toBe(2);
});

test("a rate-limited move is sent again under its id, after the wait that the server asked for", async () => {
  const { live } = connect();
  void live.play(MOVE);
  const [request] = server.socket.sent("play");
  answer({ reason: "RATE_LIMITED", metadata: { retry_after_ms: "3000" } });
  await server.idle(3000);
  expect(server.socket.sent("play")).toEqual([request]);
  await server.idle(100);
  expect(server.socket.sent("play")).toEqual([request, request]);
});

test("a move that the rules refuse is rejected, and not sent again", async () => {
  const { live } = connect();
  const played = live.play(MOVE).catch((refusal) => refusal);
  answer({ reason: "NOT_HOST" });
  await server.idle(5000);
  expect(server.socket.sent("play")).toHaveLength(1);
  expect(await played).toMatchObject({ reason: "NOT_HOST" });
});

test("closing the channel rejects an unanswered move", async () => {
  const { live } = connect();
  const played = live.play(MOVE);
  live.close();
  await expect(played).rejects.toMatchObject({ reason: "UNAVAILABLE" });
});

test("an urgent call is sent again, unchanged, after 2.5 s of silence", async () => {
  const bodies: Uint8Array[] = [];
  vi.stubGlobal("fetch", (_url: string, { body, signal }: { body: Uint8Array; signal: AbortSignal }) => {
    bodies.push(body);
    return new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
  });
  void connect().client.games.play({ gameId: GAME });
  await vi.advanceTimersByTimeAsync(2499);
  expect(bodies).toHaveLength(1);
  await vi.advanceTimersByTimeAsync(100);
  expect(bodies).toEqual([bodies[0], bodies[0]]);
});
