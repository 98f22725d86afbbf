/** Tells the parent when a game starts and ends. It goes by the view, so a dropped connection loses neither. */

import { type Client, GameStatus, type Live, Outcome, type View } from "@inktable/sdk";
import { tellParent } from "./parent";

const started = new Set<string>();
const ended = new Set<string>();

function report(roomId: string, { gameId, public: state }: View): void {
  const table = state?.table;
  if (table?.round && table.status !== GameStatus.WAITING && !started.has(gameId)) {
    started.add(gameId);
    tellParent({ type: "gameStarted", roomId, gameId });
  }
  if (!table?.ending || ended.has(gameId)) return;
  ended.add(gameId);
  const standings = table.ending.standings.map(({ side, place }) => ({
    playerIds: table.seats.filter((seat) => seat.side === side).map((seat) => seat.playerId),
    score: table.sides[side]?.score ?? 0,
    place,
  }));
  const outcome = Outcome[table.ending.outcome] as "COMPLETED" | "CUT_SHORT" | "ABANDONED";
  tellParent({ type: "gameEnded", roomId, gameId, outcome, standings });
}

export function reportGames(client: Client, live: Live): void {
  let followedId = "";
  // Reports keep their order, even behind one that has to be fetched.
  let reported = Promise.resolve();
  live.on("change", () => {
    const { view, roomId } = live;
    if (!view) return;
    // A game that was over before a newcomer came is no news.
    if (live.table?.ending && view.seat === undefined && view.gameId !== followedId) return;
    const gameId = followedId;
    followedId = view.gameId;
    reported = reported.then(async () => {
      if (gameId && gameId !== view.gameId && !ended.has(gameId)) {
        // A rematch began while the channel was down. A game that the server has lost has no end to report.
        const missed = await client.games.getGame({ gameId }).catch(() => undefined);
        if (missed?.view) report(roomId, missed.view);
      }
      report(roomId, view);
    });
  });
}
