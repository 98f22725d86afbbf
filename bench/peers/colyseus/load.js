// Plays through Colyseus's own SDK.

import { readFileSync } from "node:fs";
import { Guesser } from "../guesser.js";
import { measure } from "../measure.js";
import { eachSeat, GUESSES_A_ROUND, SEATS } from "../rules.js";

// Without Node's own WebSocket, the SDK takes the `ws` package, which needs less CPU.
delete globalThis.WebSocket;
const { Client } = await import("@colyseus/sdk");

const plan = JSON.parse(process.argv[2]);
const client = new Client(`http://127.0.0.1:${plan.port}`);
const chunks = JSON.parse(readFileSync(plan.strokesFile, "utf8"));

function drawer(room, game, seat, saw) {
  const totals = eachSeat(() => 0);
  const see = ([sender]) => sender !== seat && saw.ink(sender, seat, ++totals[sender]);
  room.onMessage("ink", see);
  room.onMessage("inks", (batch) => batch.forEach(see));
  let next = Math.floor((chunks.length * (game * SEATS + seat)) / (plan.games * SEATS));
  return () => room.send("ink", chunks[next++ % chunks.length]);
}

function guesser(room, _game, seat, saw) {
  // Players have seen their own moves once the server has acknowledged them.
  let acknowledged = 0;
  const sawOthers = (sender, viewer, total) => sender !== seat && saw.moves(sender, viewer, total);
  const player = new Guesser(seat, sawOthers, (pile, number) =>
    room.request("guess", { pile, number }, { timeout: 600_000 }).then(() => saw.moves(seat, seat, ++acknowledged)),
  );
  room.onMessage("number", () => {});
  room.onStateChange(({ round, piles }) => player.look({ round, piles: piles.map(({ seats }) => seats) }));
  return () => player.moveIsDue();
}

function player(room, game, seat, saw) {
  const draw = drawer(room, game, seat, saw);
  let [guessed, acknowledged] = [0, 0];
  room.onMessage("number", () => {});
  room.onStateChange(({ moves }) => {
    moves.forEach((total, sender) => {
      if (sender !== seat) saw.moves(sender, seat, total);
    });
  });
  return (act) => {
    if (act === "ink") return draw();
    const number = act === "guess" ? 1 + (guessed++ % GUESSES_A_ROUND) : 0;
    const move = number ? { pile: (seat + number) % SEATS, number } : {};
    room.request(act, move, { timeout: 600_000 }).then(() => saw.moves(seat, seat, ++acknowledged));
  };
}

await measure(plan, async (game, saw) => {
  const senders = [];
  let roomId;
  for (let seat = 0; seat < SEATS; seat++) {
    const room = await (roomId ? client.joinById(roomId) : client.create("table"));
    roomId = room.roomId;
    senders.push({ ink: drawer, moves: guesser, play: player }[plan.workload](room, game, seat, saw));
  }
  return senders;
});
