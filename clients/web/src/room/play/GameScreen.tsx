import { GameStatus } from "@inktable/sdk";
import { useWaitsForWatchers, WaitForWatchers } from "../../ending/Watchers";
import { gameIn } from "../../games";
import { t } from "../../i18n";
import { useHoldForTips } from "../../teaching/hold";
import { useGame } from "../context";
import { texts as lobbyTexts } from "../lobby/texts";
import { useDepartures } from "./departures";
import { Stopped } from "./Stopped";
import { TakeSeat } from "./TakeSeat";
import "./play.css";

export function GameScreen({ onEndingSeen }: { onEndingSeen: () => void }) {
  const { view, table, seat, isTable, me } = useGame();
  const game = gameIn(view);
  useHoldForTips();
  useDepartures();
  const waitsForWatchers = useWaitsForWatchers();
  const stopped = table.status === GameStatus.PAUSED || table.status === GameStatus.WAITING;
  return (
    <main class="game">
      {stopped && (waitsForWatchers ? <WaitForWatchers /> : <Stopped />)}
      {table.practice && <p class="watching">{t.practiceNote}</p>}
      {seat === undefined && !isTable && (
        <p class="watching">{me?.spectator ? t.watching : me?.waiting ? lobbyTexts.youWait : t.playNext}</p>
      )}
      {!stopped && <TakeSeat />}
      <div class="play" inert={stopped}>
        {game && <game.definition.Screen game={game.state} onEndingSeen={onEndingSeen} />}
      </div>
    </main>
  );
}
