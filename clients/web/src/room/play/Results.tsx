import { RoomStatus } from "@inktable/sdk";
import { useEffect } from "preact/hooks";
import { exitLabel, exitLink } from "../../embed/exit";
import { t } from "../../i18n";
import { PlayAgain } from "../../match/Party";
import { ReplayLink } from "../../replay/ReplayLink";
import { useGame } from "../context";
import { Start } from "../lobby/Start";
import { Standings } from "./Standings";

const BACK_TO_TOURNAMENT_MS = 10_000;

export function Results({ onLeave }: { onLeave: () => void }) {
  const { view, room, seat, isTable } = useGame();
  const isEntrant = !!room.tournamentId && seat !== undefined;
  useEffect(() => {
    const timer = isEntrant ? setTimeout(onLeave, BACK_TO_TOURNAMENT_MS) : undefined;
    return () => clearTimeout(timer);
  }, [isEntrant]);
  return (
    <main class="results">
      <Standings />
      {room.practice && <p class="watching">{t.practiceNote}</p>}
      <div class="row">
        {room.status !== RoomStatus.CLOSED && <Start label={t.rematch} />}
        {room.quickMatch && !isTable && <PlayAgain />}
        {!isTable && <ReplayLink gameId={view.gameId} />}
        {!isTable && (
          <button type="button" class="button" onClick={onLeave}>
            {room.tournamentId || room.fixedSeats ? exitLabel(exitLink(room)) : t.backToRoom}
          </button>
        )}
      </div>
    </main>
  );
}
