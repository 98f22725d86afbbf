import { ActivePlayers, INVALID_MOVE, PlayerView } from "boardgame.io/dist/cjs/core.js";
import { FlatFile, Server } from "boardgame.io/dist/cjs/server.js";
import { dealt, eachSeat, isAllowed, isRoundOver, NUMBERS, SEATS, score } from "../rules.js";

const newRound = (random) => ({ piles: eachSeat(() => []), players: { ...dealt(random.Shuffle(NUMBERS)) } });

function guess({ G, playerID, random }, pile, number) {
  const seat = Number(playerID);
  const { guesses } = G.players[seat];
  if (!isAllowed(seat, guesses, pile, number)) return INVALID_MOVE;
  guesses[pile] = number;
  G.piles[pile].push(seat);
  if (isRoundOver(G.piles)) {
    score(G.scores, G.piles, G.players);
    Object.assign(G, newRound(random), { round: G.round + 1 });
  }
}

const game = {
  name: "table",
  minPlayers: SEATS,
  maxPlayers: SEATS,
  setup: ({ random }) => ({ round: 0, scores: eachSeat(() => 0), ...newRound(random) }),
  turn: { activePlayers: ActivePlayers.ALL },
  moves: { guess: { move: guess, client: false, redact: true, ignoreStaleStateID: true } },
  playerView: PlayerView.STRIP_SECRETS,
  disableUndo: true,
};

const plan = JSON.parse(process.argv[2]);
const db = plan.store ? new FlatFile({ dir: plan.store }) : undefined;
// `run` has no setting for the host, but hands `port` to Node's `listen` as it is.
await Server({ games: [game], db, origins: false }).run({ port: { host: "127.0.0.1", port: plan.port } });
