import { randomInt } from "node:crypto";
import { Room, Server } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { dealt, eachSeat, isAllowed, isRoundOver, NUMBERS, SEATS, score } from "../rules.js";

class SeatedRoom extends Room {
  maxClients = SEATS;

  onJoin(client) {
    client.userData = { seat: this.clients.length - 1 };
  }
}

class InkRoom extends SeatedRoom {
  onCreate() {
    this.onMessage("ink", (client, chunk) => {
      this.broadcast("ink", [client.userData.seat, chunk], { except: client });
    });
  }
}

class BatchedInkRoom extends SeatedRoom {
  batch = [];

  onCreate() {
    this.onMessage("ink", (client, chunk) => this.batch.push([client.userData.seat, chunk]));
  }

  // The room's own timer calls this every 50 ms.
  onBeforePatch() {
    if (this.batch.length === 0) return;
    this.broadcast("inks", this.batch);
    this.batch = [];
  }
}

const Pile = schema({ seats: t.array("uint8") }, "Pile");
const Table = schema({ round: t.uint32(), scores: t.array("uint32"), piles: t.array(Pile) }, "Table");

// The secrets stay out of the schema, so that one patch serves the whole table.
class GuessRoom extends SeatedRoom {
  state = new Table({ round: 0, scores: eachSeat(() => 0), piles: eachSeat(() => new Pile()) });
  players = dealt(shuffled(NUMBERS));

  onCreate() {
    this.onMessage("guess", (client, { pile, number }, request) => {
      const { seat } = client.userData;
      const { guesses } = this.players[seat];
      if (!isAllowed(seat, guesses, pile, number)) return request.reject("not allowed");
      guesses[pile] = number;
      this.state.piles[pile].seats.push(seat);
      const piles = this.state.piles.map(({ seats }) => seats);
      if (isRoundOver(piles)) this.nextRound(piles);
    });
  }

  onJoin(client) {
    super.onJoin(client);
    this.tellNumber(client);
  }

  nextRound(piles) {
    score(this.state.scores, piles, this.players);
    for (const pile of piles) pile.clear();
    this.state.round++;
    this.players = dealt(shuffled(NUMBERS));
    for (const client of this.clients) this.tellNumber(client);
  }

  tellNumber(client) {
    client.send("number", this.players[client.userData.seat].number);
  }
}

const PAUSE_MS = 10_000;
const [STUDY, DRAW, REVEAL] = [0, 1, 2];
const PlayTable = schema(
  {
    round: t.uint32(),
    phase: t.uint8(),
    scores: t.array("uint32"),
    piles: t.array(Pile),
    // The seats that are ready, or have finished.
    done: t.array("uint8"),
    // How many moves each seat has made, by which the load knows who has seen which.
    moves: t.array("uint32"),
  },
  "PlayTable",
);

// Batched ink and whole rounds, on the one timer that a room has anyway.
class PlayRoom extends BatchedInkRoom {
  state = new PlayTable({
    round: 0,
    phase: DRAW,
    scores: eachSeat(() => 0),
    piles: eachSeat(() => new Pile()),
    done: [],
    moves: eachSeat(() => 0),
  });
  players = dealt(shuffled(NUMBERS));

  onCreate() {
    super.onCreate();
    for (const act of ["guess", "finish", "ready"]) {
      this.onMessage(act, ({ userData: { seat } }, move, request) => {
        if (!this[act](seat, move)) return request.reject("not allowed");
        this.state.moves[seat]++;
      });
    }
  }

  guess(seat, { pile, number }) {
    const { guesses } = this.players[seat];
    if (this.state.phase !== DRAW || !isAllowed(seat, guesses, pile, number)) return false;
    guesses[pile] = number;
    this.state.piles[pile].seats.push(seat);
    return true;
  }

  finish(seat) {
    if (this.state.phase !== DRAW || !this.noteDone(seat)) return false;
    if (this.state.done.length === SEATS - 1) this.reveal();
    return true;
  }

  ready(seat) {
    return this.state.phase !== DRAW && this.noteDone(seat);
  }

  noteDone(seat) {
    return !this.state.done.includes(seat) && this.state.done.push(seat) > 0;
  }

  reveal() {
    const piles = this.state.piles.map(({ seats }) => seats);
    score(this.state.scores, piles, this.players);
    this.enter(REVEAL, () => this.study());
  }

  study() {
    for (const { seats } of this.state.piles) seats.clear();
    this.state.round++;
    this.players = dealt(shuffled(NUMBERS));
    for (const client of this.clients) client.send("number", this.players[client.userData.seat].number);
    this.enter(STUDY, () => this.enter(DRAW));
  }

  enter(phase, atDeadline) {
    this.state.phase = phase;
    this.state.done.clear();
    if (atDeadline) this.clock.setTimeout(atDeadline, PAUSE_MS);
  }
}

function shuffled(cards) {
  const left = [...cards];
  return cards.map(() => left.splice(randomInt(left.length), 1)[0]);
}

const plan = JSON.parse(process.argv[2]);
const server = new Server({ transport: new WebSocketTransport(), greet: false });
const rooms = { ink: plan.batched ? BatchedInkRoom : InkRoom, moves: GuessRoom, play: PlayRoom };
server.define("table", rooms[plan.workload]);
await server.listen(plan.port, "127.0.0.1");
