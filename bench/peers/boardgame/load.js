// Sends what boardgame.io's client sends, in Socket.IO's wire format, without that client's Redux store.

import WebSocket from "ws";
import { Guesser } from "../guesser.js";
import { measure } from "../measure.js";
import { SEATS } from "../rules.js";

const [OPEN, PING, PONG, CONNECT, EVENT] = ["0", "2", "3", "40/table,", "42/table,"];

const plan = JSON.parse(process.argv[2]);
const host = `127.0.0.1:${plan.port}`;

async function lobby(path, body) {
  const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`http://${host}/games/table/${path}`, request);
  if (!response.ok) throw new Error(`the lobby answered ${path} with ${response.status}: ${await response.text()}`);
  return response.json();
}

function sit(matchID, { playerID, playerCredentials: credentials }, saw) {
  const socket = new WebSocket(`ws://${host}/socket.io/?EIO=4&transport=websocket`);
  const emit = (...event) => socket.send(EVENT + JSON.stringify(event));
  let stateID = 0;
  const player = new Guesser(Number(playerID), saw, (...args) => {
    const action = { type: "MAKE_MOVE", payload: { type: "guess", args, playerID, credentials } };
    emit("update", action, stateID, matchID, playerID);
  });
  return new Promise((seated) => {
    socket.on("message", (data) => {
      const packet = data.toString();
      if (packet.startsWith(EVENT)) {
        const [type, , state] = JSON.parse(packet.slice(EVENT.length));
        if (type === "sync") seated(() => player.moveIsDue());
        if (type !== "update") return;
        stateID = state._stateID;
        player.look(state.G);
      } else if (packet === PING) socket.send(PONG);
      else if (packet.startsWith(OPEN)) socket.send(CONNECT);
      else if (packet.startsWith(CONNECT)) emit("sync", matchID, playerID, credentials, SEATS);
    });
  });
}

await measure(plan, async (_game, saw) => {
  const { matchID } = await lobby("create", { numPlayers: SEATS });
  // One at a time: with a store that waits, two joins at once overwrite each other's credentials.
  const tickets = [];
  for (let seat = 0; seat < SEATS; seat++) {
    tickets.push(await lobby(`${matchID}/join`, { playerID: String(seat), playerName: `Player ${seat}` }));
  }
  return Promise.all(tickets.map((ticket) => sit(matchID, ticket, saw.moves)));
});
