import { expect, test, vi } from "vitest";
import { connect, server } from "./server.js";

const warn = () => server.socket.push({ case: "tokenExpiring", value: { expiresInMs: 60_000 } });
const closeWith = (reason: string) => server.socket.push({ case: "closing", value: { reason } });

test("a warning of expiry fetches a fresh token, which goes up the open channel", async () => {
  const { client, live } = connect();
  client.renewToken = async () => "second";
  warn();
  await server.idle(3000);
  expect([server.socket.sent("token"), live.tokenExpiresInMs]).toEqual([["second"], 57_000]);

  server.socket.push({ case: "tokenAccepted", value: {} });
  expect([live.tokenExpiresInMs, live.status, server.sockets.length]).toEqual([undefined, "open", 1]);
});

test("a token that is set by hand is sent once the server has warned", async () => {
  const { client } = connect();
  client.token = "second";
  await server.idle(2000);
  expect(server.socket.sent("token")).toEqual([]);
  warn();
  expect(server.socket.sent("token")).toEqual(["second"]);
});

test("a channel whose token has expired reconnects with a fresh one", async () => {
  const { client, live } = connect();
  client.renewToken = async () => "second";
  closeWith("TOKEN_EXPIRED");
  await vi.advanceTimersByTimeAsync(100);
  expect(server.socket.accept({ version: 2 }).sent("hello")).toMatchObject([{ token: "second" }]);
  expect(live.status).toBe("open");
});

test.each(["TOKEN_EXPIRED", "MISSING_SCOPE"])("with no fresh token, %s closes the channel for good", async (reason) => {
  const { client, live } = connect();
  vi.spyOn(console, "error").mockImplementation(() => {});
  client.renewToken = () => Promise.reject(new Error("Signed out."));
  closeWith(reason);
  await vi.advanceTimersByTimeAsync(60_000);
  expect([live.status, live.failure?.reason, server.sockets.length]).toEqual(["closed", reason, 1]);
});

test("calls whose token has expired share one renewal, and are each sent once more", async () => {
  const { client } = connect();
  client.renewToken = vi.fn(async () => "second");
  server.refusal = { reason: "TOKEN_EXPIRED" };
  const outcomes = await Promise.all([1, 2].map(() => client.events("game-1").catch((refusal) => refusal.reason)));
  expect([outcomes, server.callTimes.length]).toEqual([["TOKEN_EXPIRED", "TOKEN_EXPIRED"], 4]);
  expect(client.renewToken).toHaveBeenCalledOnce();
});
