import { GameStatus, Outcome } from "@inktable/sdk";
import { useState } from "preact/hooks";
import { gameIn } from "../../games";
import { t } from "../../i18n";
import { useHoldForTips } from "../../teaching/hold";
import { useGame } from "../context";
import { texts as lobbyTexts } from "../lobby/texts";
import { useDepartures } from "./departures";
import { Stopped } from "./Stopped";
import { TakeSeat } from "./TakeSeat";
import "./play.css";
import { Results } from "./Results";

export function GameScreen({ onLeaveResults }: { onLeaveResults: () => void }) {
  const { view, table, seat, isTable, me } = useGame();
  const game = gameIn(view);
  useHoldForTips();
  useDepartures();
  // A page that opens on a finished game goes straight to the results.
  const [endingSeen, setEndingSeen] = useState(table.status === GameStatus.ENDED);
  const showsEnding = game?.definition.showsEnding && table.ending?.outcome === Outcome.COMPLETED && !endingSeen;
  if (table.status === GameStatus.ENDED && !showsEnding) return <Results onLeave={onLeaveResults} />;
  const stopped = table.status === GameStatus.PAUSED || table.status === GameStatus.WAITING;
  return (
    <main class="game">
      {stopped && <Stopped />}
      {table.practice && <p class="watching">{t.practiceNote}</p>}
      {seat === undefined && !isTable && (
        <p class="watching">{me?.spectator ? t.watching : me?.waiting ? lobbyTexts.youWait : t.playNext}</p>
      )}
      {!stopped && <TakeSeat />}
      <div class="play" inert={stopped}>
        {game && <game.definition.Screen game={game.state} onEndingSeen={() => setEndingSeen(true)} />}
      </div>
    </main>
  );
}
