import { type Client, create, Drawing, GameStatus, type Live, WithheldSchema } from "@inktable/sdk";
import { useEffect, useRef } from "preact/hooks";
import { useRerender } from "../hooks";
import type { Scene } from "../room/context";

// The live channel follows only the room's latest game, so an earlier one's takedowns are asked for.
const REFRESH_MS = 5000;

/** A game that the live channel has moved on from. It is fetched if this page did not see it end. */
export function usePastScene(client: Client, live: Live | undefined, gameId: string, onLost: () => void) {
  const rerender = useRerender();
  const kept = useRef<Scene | undefined>(undefined);
  if (live?.table?.status === GameStatus.ENDED) {
    const { view, table, players, playerId, withheld, clock } = live;
    const drawings = new Map(table.canvases.map(({ id }) => [id, live.drawing(id)]));
    kept.current = { view, table, players, playerId, withheld, clock, drawing: lookUpIn(drawings) };
  }
  const keptScene = () => (gameId && kept.current?.view?.gameId === gameId ? kept.current : undefined);
  useEffect(() => {
    if (!gameId || !live) return;
    let isWanted = true;
    const refresh = async () => {
      const { view, players, withheld = create(WithheldSchema) } = await client.games.getGame({ gameId });
      const drawing = keptScene()?.drawing ?? lookUpIn(await client.drawings(gameId, 0));
      if (!isWanted) return;
      const { playerId, clock } = live;
      kept.current = { view, table: view?.public?.table, players, playerId, withheld, clock, drawing };
      rerender();
    };
    const attempt = () => void refresh().catch(() => isWanted && !keptScene() && onLost());
    if (!keptScene()) attempt();
    const timer = setInterval(attempt, REFRESH_MS);
    return () => {
      isWanted = false;
      clearInterval(timer);
    };
  }, [gameId]);
  return keptScene();
}

function lookUpIn(drawings: Map<number, Drawing>): Scene["drawing"] {
  const blank = new Drawing();
  return (canvasId) => drawings.get(canvasId) ?? blank;
}
