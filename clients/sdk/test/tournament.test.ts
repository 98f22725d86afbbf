import { expect, test, vi } from "vitest";
import { Client } from "../src/index.js";
import { server } from "./server.js";

const [ENTRANTS, ROUNDS, TABLES, UNKNOWN] = [6, 8, 4, 99];

function follow() {
  const live = new Client("http://inktable.test", { token: "first" }).liveTournament("cup");
  const entrants = ["Ana", "Bia", "Caio"].map((name) => ({ name }));
  const rounds = [{ number: 1, tables: [{ competitors: [1] }, { competitors: [2] }] }];
  server.socket.onopen?.();
  server.socket.push({ case: "welcome", value: { playerId: "ana" } });
  server.socket.push({ case: "tournament", value: { tournament: { version: 1, entrants, rounds }, tag: "one" } });
  server.socket.push({ case: "myTable", value: { entrant: { name: "Ana" }, called: true } });
  server.socket.push({ case: "callWait", value: { leftMs: 5000 } });
  return live;
}

test("an update is completed with the items that were kept, and skips a list that the SDK does not know", () => {
  const live = follow();
  const before = live.tournament;
  const tournament = { version: 2, entrants: [{ name: "Bea" }], rounds: [{ tables: [{ competitors: [3] }] }] };
  const kept = [
    { path: [ENTRANTS], oldIndex: 0, count: 1, newIndex: 0 },
    { path: [ENTRANTS], oldIndex: 2, count: 1, newIndex: 2 },
    { path: [UNKNOWN, 0, 1], oldIndex: 0, count: 1, newIndex: 0 },
    { path: [ROUNDS, 0, TABLES], oldIndex: 1, count: 1, newIndex: 1 },
  ];
  server.socket.push({ case: "tournament", value: { tournament, kept, tag: "two" } });

  expect(live.tournament?.entrants.map((each) => each.name)).toEqual(["Ana", "Bea", "Caio"]);
  expect(live.tournament?.rounds[0]?.tables.map((each) => each.competitors)).toEqual([[3], [2]]);
  expect(before?.entrants.map((each) => each.name)).toEqual(["Ana", "Bia", "Caio"]);
  expect([live.status, live.waitLeftMs]).toEqual(["open", 5000]);
});

test("it resumes past a gateway of release 0.1.0, with its tag and its unanswered attend", async () => {
  const live = follow();
  const attending = live.attend();
  const [sent] = server.socket.sent("attend");
  server.socket.onclose?.();
  await vi.advanceTimersByTimeAsync(1000);
  server.socket.push({ case: "closing", value: { reason: "ROOM_NOT_FOUND" } });
  await vi.advanceTimersByTimeAsync(1000);
  expect([live.status, server.sockets.length]).toEqual(["reconnecting", 3]);

  const { socket } = server;
  socket.onopen?.();
  socket.push({ case: "welcome", value: { playerId: "ana" } });
  socket.push({ case: "myTable", value: {} });
  socket.push({ case: "callWait", value: {} });
  socket.push({
    case: "answer",
    value: { requestId: sent?.requestId ?? "", kind: { case: "attend", value: { table: { table: 2 } } } },
  });

  expect(socket.sent("hello")).toMatchObject([{ tournamentId: "cup", tournamentTag: "one" }]);
  expect(socket.sent("attend")).toEqual([sent]);
  expect([(await attending).table, live.status, live.myTable, live.tournament?.version]).toEqual([
    2,
    "open",
    undefined,
    1,
  ]);
});
