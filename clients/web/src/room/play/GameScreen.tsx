import { GameStatus, moves, Outcome, PauseCause } from "@inktable/sdk";
import { useState } from "preact/hooks";
import { minutes } from "../../format";
import { gameIn } from "../../games";
import { useTicks } from "../../hooks";
import { t } from "../../i18n";
import { Action } from "../../ui/Action";
import { useGame } from "../context";
import { texts as lobbyTexts } from "../lobby/texts";
import { Results } from "./Results";

export function GameScreen({ onLeaveResults }: { onLeaveResults: () => void }) {
  const { view, table, seat, isTable, me } = useGame();
  const game = gameIn(view);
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
      <div class="play" inert={stopped}>
        {game && <game.definition.Screen game={game.state} onEndingSeen={() => setEndingSeen(true)} />}
      </div>
    </main>
  );
}

function Stopped() {
  const { live, room, table, isHost, nameOf, play } = useGame();
  useTicks(500);
  const requested = table.pauseCause === PauseCause.REQUESTED;
  const pausedBy = room.tournamentId ? t.pausedByArbiter : table.hostPlayerId ? t.pausedByHost : t.pausedByModerator;
  const away = table.seats.flatMap((seat, number) => (seat.away && !seat.removed ? [nameOf(number)] : []));
  return (
    <section class="card stack stopped">
      <h2>{t.paused}</h2>
      <p role="status">{requested ? pausedBy : away.length > 0 ? t.waitingFor(away) : t.reasons.TOO_FEW_PRESENT}</p>
      {table.status === GameStatus.PAUSED && <p class="muted">{t.endsIn(minutes(live.clock.waitLeftMs))}</p>}
      {isHost && requested && (
        <Action class="primary" onAction={() => play(moves.table.resume())}>
          {t.resume}
        </Action>
      )}
    </section>
  );
}
