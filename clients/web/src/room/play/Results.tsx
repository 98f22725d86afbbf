import { Outcome, RoomStatus } from "@inktable/sdk";
import { useRef } from "preact/hooks";
import { exitLabel, exitLink } from "../../embed/exit";
import { Confetti } from "../../ending/Confetti";
import { useOwnEnding } from "../../ending/context";
import { Evening } from "../../ending/Evening";
import { Gallery } from "../../ending/lazy";
import { texts } from "../../ending/texts";
import { useDelay } from "../../ending/useEnding";
import { StillWatching } from "../../ending/Watchers";
import { t } from "../../i18n";
import { PlayAgain } from "../../match/Party";
import { ReplayLink } from "../../replay/ReplayLink";
import { useGame } from "../context";
import { Start } from "../lobby/Start";
import { Standings } from "./Standings";

const BACK_TO_TOURNAMENT_MS = 10_000;

export function Results() {
  const { view, table, room, seat } = useGame();
  const { stage, isPast, goTo } = useOwnEnding();
  const drawings = useRef<HTMLDivElement>(null);
  const leave = () => (room.fixedSeats ? location.assign(exitLink(room)) : goTo("left"));
  useDelay(room.tournamentId && seat !== undefined ? BACK_TO_TOURNAMENT_MS : undefined, leave);
  return (
    <main class="ending">
      {stage === "winner" && table.ending?.outcome !== Outcome.ABANDONED && <Confetti />}
      <div class="results">
        <Standings />
        {room.practice && <p class="watching">{t.practiceNote}</p>}
        {!isPast && (
          // Whoever presses one of these has seen the winner.
          <div class="row" onClickCapture={() => goTo("results")}>
            {room.status !== RoomStatus.CLOSED && <Start label={t.rematch} />}
            {room.quickMatch && <PlayAgain />}
            <button type="button" class="button to-gallery" onClick={() => drawings.current?.scrollIntoView()}>
              {texts.seeDrawings}
            </button>
            <ReplayLink gameId={view.gameId} inTournament={!!room.tournamentId} />
            <button type="button" class="button" onClick={leave}>
              {room.tournamentId || room.fixedSeats ? exitLabel(exitLink(room)) : t.backToRoom}
            </button>
          </div>
        )}
        {!isPast && <StillWatching />}
        <Evening />
      </div>
      <div ref={drawings} class="gallery-place">
        <Gallery />
      </div>
    </main>
  );
}
