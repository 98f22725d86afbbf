/** The players whose chat, ink and guesses this browser hides. The server is never told. */

import { useEffect, useMemo } from "preact/hooks";
import { useRerender } from "../hooks";
import { readShared, writeShared } from "../storage";

// Hiding one more shows again the player who was hidden longest ago.
const MAX_HIDDEN = 500;
const CHANGED = "inktable-hidden-players";

export function setHidden(playerId: string, hidden: boolean): void {
  const others = readShared("hidden-players")
    .split(" ")
    .filter((id) => id && id !== playerId);
  writeShared("hidden-players", (hidden ? [...others, playerId] : others).slice(-MAX_HIDDEN).join(" "));
  dispatchEvent(new Event(CHANGED));
}

/** Returns a test for a hidden player, which follows changes in this tab and in others. */
export function useIsHidden(ownId = ""): (playerId: string) => boolean {
  const rerender = useRerender();
  useEffect(() => {
    const listening = new AbortController();
    for (const type of [CHANGED, "storage"]) addEventListener(type, rerender, listening);
    return () => listening.abort();
  }, [rerender]);
  const stored = readShared("hidden-players");
  return useMemo(() => {
    // Another tab can be another player, who may have hidden this one.
    const hidden = new Set(stored.split(" ").filter((id) => id && id !== ownId));
    return (playerId) => hidden.has(playerId);
  }, [stored, ownId]);
}
