import { t } from "../i18n";
import { appUrl, isFramed } from "../page";
import { replayLink } from "../route";

/** The page from which a replay was opened in the same frame. */
export let openedFrom = "";

/**
 * Opens the replay in a new tab, so the player stays in the room. `opener` makes that tab the same guest. A new tab
 * would lack a frame's token, so there the replay opens in place. So does a tournament's, which answers the next call.
 */
export function ReplayLink({ gameId, inTournament }: { gameId: string; inTournament: boolean }) {
  const remember = () => {
    openedFrom = inTournament ? "" : location.hash;
  };
  return isFramed || inTournament ? (
    <a class="button" href={replayLink(gameId)} onClick={remember}>
      {t.watchReplay}
    </a>
  ) : (
    <a class="button" href={`${appUrl}/${location.search}${replayLink(gameId)}`} target="_blank" rel="noopener opener">
      {t.watchReplay}
    </a>
  );
}
