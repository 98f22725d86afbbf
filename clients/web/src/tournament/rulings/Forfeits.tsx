/** Tells an entrant of the rulings by which they forfeit. */

import type { Tournament, TournamentRuling } from "@inktable/sdk";
import { useState } from "preact/hooks";
import { t } from "../../i18n";
import { Dialog } from "../../ui/Dialog";
import { tableName, useTournament } from "../context";
import { tt } from "../texts";
import { forfeiter, partsOf, whatLasts } from "./describe";

/** Those that still count, and the lifted ones that left the competitor out of a game. */
function against(tournament: Tournament, competitor: number): TournamentRuling[] {
  const counts = (ruling: TournamentRuling) => {
    const [at] = partsOf(tournament, ruling);
    const game = at && tournament.rounds[at.round - 1]?.tables[at.table - 1]?.games.at(-1);
    return (!at || game?.gameId === ruling.gameId) && (!ruling.lifted || !!ruling.lastsAt);
  };
  return tournament.rulings.filter((ruling) => competitor && forfeiter(ruling) === competitor && counts(ruling));
}

function Explanation({ ruling }: { ruling: TournamentRuling }) {
  const { tournament } = useTournament();
  const [at] = partsOf(tournament, ruling);
  if (ruling.lifted) return <p class="note">{`${tt.ruled.lift(ruling.number)}. ${whatLasts(tournament, ruling)}`}</p>;
  return (
    <p class="note bad">
      {at && `${tt.me.forfeitRuled(tableName(tournament, at))} `}
      {t.reason}: <bdi>{ruling.decision?.reason}</bdi>
    </p>
  );
}

export function Forfeits() {
  const { tournament, mine } = useTournament();
  return against(tournament, mine).map((ruling) => <Explanation key={ruling.number} ruling={ruling} />);
}

/** The ruling that has taken the competitor out of the game in this room. */
export function takenOutBy(tournament: Tournament, competitor: number, roomId: string): TournamentRuling | undefined {
  const gameAt = ({ lastsAt: at }: TournamentRuling) =>
    at && tournament.rounds[at.round - 1]?.tables[at.table - 1]?.games.at(-1);
  return against(tournament, competitor).findLast((ruling) => gameAt(ruling)?.roomId === roomId);
}

/** Shown over the game, which has just made a spectator of the player. */
export function ForfeitDialog({ roomId }: { roomId: string }) {
  const { tournament, mine, link } = useTournament();
  const [dismissed, setDismissed] = useState(0);
  const ruling = takenOutBy(tournament, mine, roomId);
  if (!ruling || ruling.number === dismissed) return null;
  return (
    <Dialog title={ruling.gameId ? tt.me.forfeited : tt.me.disqualified} onClose={() => setDismissed(ruling.number)}>
      <Explanation ruling={ruling} />
      <a class="button primary" href={link()}>
        {t.backToTournament}
      </a>
    </Dialog>
  );
}
