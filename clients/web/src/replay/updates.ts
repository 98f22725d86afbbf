import type { Withheld } from "@inktable/sdk";
import { useEffect, useRef } from "preact/hooks";
import type { LoadedReplay } from "./loading";
import type { Playhead } from "./playhead";

// Each check counts against the costly calls of an address, which a whole classroom may share.
const CHECK_EVERY_MS = 60_000;
const PAST_EVERY_VERSION = 2 ** 32 - 1;

export function countOf(withheld: Withheld | undefined): number {
  return withheld ? withheld.canvasIds.length + withheld.guessIds.length : 0;
}

/**
 * Returns the function that fetches what is new in a replay. A replay has no live channel, so while its page is in
 * sight this also asks now and then whether a moderator has taken something down.
 */
export function useUpdates({ replay, client, fromFile }: LoadedReplay, playhead: Playhead): () => Promise<void> {
  const fetching = useRef<Promise<void> | undefined>(undefined);
  const fetchMore = () => {
    fetching.current ??= replay
      .fetchMore()
      .then(() => playhead.seek(playhead.ms))
      .finally(() => {
        fetching.current = undefined;
      });
    return fetching.current;
  };
  useEffect(() => {
    if (fromFile) return;
    const check = async () => {
      if (document.hidden) return;
      const page = await client.replays.listFrames({ gameId: replay.gameId, afterVersion: PAST_EVERY_VERSION });
      if (countOf(page.withheld) > countOf(replay.withheld)) await fetchMore();
    };
    // A failure needs no remark: the replay still plays, and the next check tries again.
    const timer = setInterval(() => check().catch(() => {}), CHECK_EVERY_MS);
    return () => clearInterval(timer);
  }, [replay]);
  return fetchMore;
}
