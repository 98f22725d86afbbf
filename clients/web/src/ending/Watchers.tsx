/** What the players who are still watching an ending, and those who wait for them, are told. */

import { GameStatus, moves, type Room } from "@inktable/sdk";
import { useState } from "preact/hooks";
import { shownName } from "../i18n";
import { useGame, useRoom } from "../room/context";
import { Action } from "../ui/Action";
import { useOwnEnding } from "./context";
import { texts } from "./texts";
import { useDelay } from "./useEnding";

// The room stops waiting a moment before its game resumes.
const RESUMING_MS = 2000;

function watchersIn(room: Room, ownId: string): string[] {
  return room.members
    .filter((member) => member.watchingEnding && !member.away && !member.spectator && member.playerId !== ownId)
    .map(shownName);
}

/** Tells the host whom a rematch would wait for. */
export function StillWatching() {
  const { room, live, isHost } = useRoom();
  const names = watchersIn(room, live.playerId);
  if (!isHost || names.length === 0) return null;
  return (
    <p class="watching" role="status">
      {texts.stillWatching(names)} {texts.rematchWaits}
    </p>
  );
}

/** Whether the game's pause is the room's wait for those who are watching the last one's ending. */
export function useWaitsForWatchers(): boolean {
  const { room, table } = useGame();
  const [waited, setWaited] = useState(room.waitsForWatchers);
  useDelay(waited && !room.waitsForWatchers ? RESUMING_MS : undefined, () => setWaited(false));
  return waited && table.status === GameStatus.PAUSED;
}

export function WaitForWatchers() {
  const { room, live, isHost, play } = useGame();
  const names = watchersIn(room, live.playerId);
  return (
    <section class="card stack stopped">
      <h2>{texts.nextGame}</h2>
      {names.length > 0 && <p role="status">{texts.stillWatching(names)}</p>}
      <p class="muted">{texts.startsSoon}</p>
      {isHost && <Action onAction={() => play(moves.table.resume())}>{texts.startNow}</Action>}
    </section>
  );
}

/** Shown above the last game's ending once the next game has been started. */
export function NextGameNotice() {
  const { room, live, isTable } = useRoom();
  const { goTo } = useOwnEnding();
  if (isTable) return null;
  const waits = room.waitsForWatchers && live.table?.status === GameStatus.PAUSED && live.view?.seat !== undefined;
  return (
    <div class="next-game" role="status">
      <b class="grow">{waits ? texts.nextWaitsForYou : texts.nextHasStarted}</b>
      <button type="button" class="button" onClick={() => goTo("left")}>
        {texts.goNow}
      </button>
    </div>
  );
}
