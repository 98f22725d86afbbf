import { expect, test, vi } from "vitest";
import { connect, server } from "./server.js";

test("a dropped channel reconnects with the current token and room version, and takes the new view", async () => {
  const { client, live } = connect();
  const statuses = new Set<string>();
  live.on("change", () => statuses.add(live.status));
  client.token = "refreshed";

  const socket = await server.reconnect({ version: 5 });

  expect(socket.sent("hello")).toMatchObject([{ roomId: "room", token: "refreshed", roomVersion: 7 }]);
  expect([...statuses]).toEqual(["reconnecting", "open"]);
  expect(live.view?.version).toBe(5);
});

test("a gateway that is behind cannot take the view back", async () => {
  const { live } = connect();
  server.socket.update({ version: 2 });
  await server.reconnect({ version: 1 });
  expect(live.view?.version).toBe(2);
});

test("heartbeats keep a connection, and 2.5 s of silence replaces it", async () => {
  connect();
  const first = server.socket;
  await server.idle(10_000);
  first.tick();
  await vi.advanceTimersByTimeAsync(2499);
  expect(first.isClosed).toBe(false);

  await vi.advanceTimersByTimeAsync(100);
  expect(first.isClosed).toBe(true);
  expect(server.sockets).toHaveLength(2);
});

test.each(["UNAVAILABLE", "TOO_SLOW", "RATE_LIMITED"])("a channel closed with %s reconnects", async (reason) => {
  const { live } = connect();
  server.socket.push({ case: "closing", value: { reason } });
  await vi.advanceTimersByTimeAsync(100);
  expect(live.status).toBe("reconnecting");
  expect(server.sockets).toHaveLength(2);
});

test("the end of a token closes the channel only if the client has no newer one", async () => {
  const { client, live } = connect();
  client.token = "fresh";
  server.socket.push({ case: "closing", value: { reason: "TOKEN_EXPIRED" } });
  await vi.advanceTimersByTimeAsync(0);
  expect(server.socket.accept({ version: 2 }).sent("hello")).toMatchObject([{ token: "fresh" }]);
  expect(live.status).toBe("open");

  server.socket.push({ case: "closing", value: { reason: "TOKEN_REVOKED" } });
  await vi.advanceTimersByTimeAsync(0);
  expect([live.status, live.failure?.reason]).toEqual(["closed", "TOKEN_REVOKED"]);
});

test("a final refusal closes the channel and rejects those who wait", async () => {
  const { live } = connect();
  const waited = live.waitFor(() => false).catch((refusal) => refusal);
  server.socket.push({ case: "closing", value: { reason: "PLAYER_REMOVED" } });
  await vi.advanceTimersByTimeAsync(60_000);

  expect(await waited).toMatchObject({ reason: "PLAYER_REMOVED" });
  expect(live.status).toBe("closed");
  expect(server.sockets).toHaveLength(1);
});

test("reconnecting stops when the channel's patience has run out", async () => {
  const { live } = connect({ patienceMs: 20_000 });
  await vi.advanceTimersByTimeAsync(20_000);
  expect(live.status).toBe("reconnecting");
  await vi.advanceTimersByTimeAsync(20_000);
  expect([live.status, live.failure?.reason]).toEqual(["closed", "UNAVAILABLE"]);
});

test("a channel that you close stays closed", async () => {
  const { live } = connect();
  live.close();
  await vi.advanceTimersByTimeAsync(60_000);
  expect(server.sockets.map((socket) => socket.isClosed)).toEqual([true]);
  expect([live.status, live.failure]).toEqual(["closed", undefined]);
});
