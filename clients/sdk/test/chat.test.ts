import { expect, test } from "vitest";
import { connect, server } from "./server.js";

test("a withheld message replaces its original, and a gateway that is behind cannot bring that back", () => {
  const { live } = connect();
  const rude = { id: 1n, text: "rude" };
  for (const value of [rude, { id: 2n, text: "kind" }, { id: 1n, withheld: true }, rude]) {
    server.socket.push({ case: "chat", value });
  }
  expect(live.chat).toMatchObject([
    { text: "", withheld: true },
    { text: "kind", withheld: false },
  ]);
});

test("a new name reaches the members, the players and the chat, although no version changes", () => {
  const { live } = connect();
  const old = { id: "bia", name: "Old" };
  server.socket.push({ case: "game", value: { view: live.view ?? {}, players: [{ id: "ana", name: "Ana" }, old] } });
  const members = [{ playerId: "bia", name: "Old" }];
  server.socket.push({ case: "room", value: { id: "room", version: 7, gameId: live.room?.gameId ?? "", members } });
  server.socket.push({ case: "chat", value: { id: 1n, author: old } });
  let changes = 0;
  live.on("change", () => changes++);

  server.socket.push({ case: "renamed", value: { id: "bia", name: "New" } });

  expect(live.players.map((player) => player.name)).toEqual(["Ana", "New"]);
  expect([live.room?.members[0]?.name, live.chat[0]?.author?.name, changes]).toEqual(["New", "New", 1]);
});

test("a name that changed while the channel was down comes with the chat that is sent again", async () => {
  const { live } = connect();
  server.socket.push({ case: "chat", value: { id: 1n, author: { id: "bia", name: "Old" } } });
  const socket = await server.reconnect({ version: 1 });
  socket.push({ case: "chat", value: { id: 1n, author: { id: "bia", name: "New" } } });
  expect(live.chat.map((said) => said.author?.name)).toEqual(["New"]);
});
