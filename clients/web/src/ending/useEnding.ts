/** Takes each viewer through a game's ending at their own pace, whether the page reloads or the next game starts. */

import { type Client, GameStatus, type Live, Outcome } from "@inktable/sdk";
import { useEffect, useRef, useState } from "preact/hooks";
import { gameIn } from "../games";
import { useRerender } from "../hooks";
import type { Scene } from "../room/context";
import { playCue } from "../sound";
import { readStored, writeStored } from "../storage";
import { usePastScene } from "./pastScene";

/** How far a viewer has come with a game. It is at "reveal" from its start until its last reveal has been seen. */
export type Stage = "reveal" | "winner" | "results" | "left";

const WINNER_MS = 5000;
const WINNER_ON_TABLE_MS = 12_000;
// While the next game's clock runs, the winner gets only a glance.
const GLANCE_MS = 3000;
// The room waits for a minute, and the winner must fit in that too.
const REVEAL_WHILE_WAITING_MS = 50_000;

export interface Ending {
  stage: Stage;
  /** The game to show, which after a rematch may still be the last one. It is unset while that is being fetched. */
  scene: Scene | undefined;
  /** Whether the room has moved on to another game. */
  isPast: boolean;
  goTo(stage: Stage): void;
  /** Keeps the ending up, and the next game waiting, while a drawing is being saved. */
  setSaving(saving: boolean): void;
}

export function useEnding(client: Client, live: Live | undefined, isTable: boolean): Ending {
  const rerender = useRerender();
  const [isSaving, setSaving] = useState(false);
  const key = isTable ? "table-ending" : "ending";
  const { room, view, table } = live ?? {};
  const waits = !!room?.waitsForWatchers && table?.status === GameStatus.PAUSED;

  const stored = readStored(key).split(" ");
  let [gameId = "", stage = "left"] = (stored[0] === room?.id ? stored.slice(1) : []) as [string?, Stage?];
  const store = (next: Stage) => writeStored(key, `${room?.id} ${gameId} ${next}`);
  // Someone who returns late in the next game has no use for the last one's ending.
  const isStale = !table || table.round > 1 || table.status === GameStatus.ENDED;
  const isUnseen = stage === "reveal" || stage === "winner" || (stage === "results" && isSaving && waits);
  if (room && view && view.gameId !== gameId && (isStale || !isUnseen)) {
    const tookPart = view.seat !== undefined || room.fixedSeats;
    [gameId, stage] = [view.gameId, table?.status !== GameStatus.ENDED ? "reveal" : tookPart ? "winner" : "left"];
    store(stage);
  }
  const goTo = (next: Stage) => {
    store(next);
    rerender();
  };

  const isPast = !!view && view.gameId !== gameId;
  const past = usePastScene(client, live, isPast ? gameId : "", () => goTo("left"));
  const scene = isPast ? past : live;
  const hasEnded = isPast || table?.status === GameStatus.ENDED;
  if (stage === "reveal" && hasEnded && scene && (!hasLastReveal(scene) || (isPast && !waits))) {
    stage = scene.table?.ending?.outcome === Outcome.ABANDONED ? "results" : "winner";
    store(stage);
  }

  const winnerMs = isPast && !waits ? GLANCE_MS : isTable && !isPast ? WINNER_ON_TABLE_MS : WINNER_MS;
  useDelay(stage === "winner" && scene ? winnerMs : undefined, () => goTo("results"));
  useDelay(stage === "reveal" && isPast ? REVEAL_WHILE_WAITING_MS : undefined, () => goTo("winner"));
  useEffect(() => {
    if (stage === "winner") playCue("end");
    // A game that turns out to have no winner gives way to the next at once.
    if (stage === "results" && isPast) rerender();
  }, [stage]);
  const isBusy = stage === "reveal" || stage === "winner" || isSaving;
  useWatching(client, isTable || !view ? undefined : live, hasEnded && isBusy && (!isPast || waits));
  return { stage, scene, isPast, goTo, setSaving };
}

function hasLastReveal({ view, table }: Scene): boolean {
  return !!gameIn(view)?.definition.showsEnding && table?.ending?.outcome === Outcome.COMPLETED;
}

/** Calls `done` once a delay has stayed the same for its whole length. */
export function useDelay(ms: number | undefined, done: () => void): void {
  const latest = useRef(done);
  latest.current = done;
  useEffect(() => {
    const timer = ms === undefined ? undefined : setTimeout(() => latest.current(), ms);
    return () => clearTimeout(timer);
  }, [ms]);
}

/** Tells the room whether this player is still watching. A failure costs only the next game's wait for them. */
function useWatching(client: Client, live: Live | undefined, isWatching: boolean): void {
  const me = live?.room?.members.find((member) => member.playerId === live.playerId);
  const plays = !!me && !me.spectator && !live?.room?.fixedSeats;
  const say = (watchingEnding: boolean) =>
    void client.rooms.updateMember({ roomId: live?.roomId, change: { watchingEnding } }).catch(() => {});
  // It is claimed only once, so that two tabs of one player cannot go on undoing each other.
  useEffect(() => void (plays && isWatching && !me.watchingEnding && say(true)), [plays, isWatching]);
  useEffect(() => void (plays && !isWatching && me.watchingEnding && say(false)), [isWatching, me?.watchingEnding]);
}
