import { GameStatus, moves, Outcome, PauseCause } from "@inktable/sdk";
import { useState } from "preact/hooks";
import { useTicks } from "../hooks";
import { t } from "../i18n";
import { NoLimite } from "../no-limite/NoLimite";
import { Pictomania } from "../pictomania/Pictomania";
import { Action } from "../ui/Action";
import { minutes } from "./Countdown";
import { useGame } from "./context";
import { Results } from "./Results";

export function GameScreen({ onLeaveResults }: { onLeaveResults: () => void }) {
  const { view, table, seat, isTable, me } = useGame();
  const game = view.public?.game;
  // Pictomania ends with its last reveal, which comes before the standings unless the page opens on the ending.
  const [revealSeen, setRevealSeen] = useState(table.status === GameStatus.ENDED);
  const lastReveal = game?.case === "pictomania" && table.ending?.outcome === Outcome.COMPLETED && !revealSeen;
  if (table.status === GameStatus.ENDED && !lastReveal) return <Results onLeave={onLeaveResults} />;
  const stopped = table.status === GameStatus.PAUSED || table.status === GameStatus.WAITING;
  return (
    <main class="game">
      {stopped && <Stopped />}
      {seat === undefined && !isTable && <p class="watching">{me?.spectator ? t.watching : t.playNext}</p>}
      <div class="play" inert={stopped}>
        {game?.case === "pictomania" && <Pictomania game={game.value} onLastRevealSeen={() => setRevealSeen(true)} />}
        {game?.case === "noLimite" && <NoLimite game={game.value} />}
      </div>
    </main>
  );
}

function Stopped() {
  const { live, room, table, isHost, nameOf, play } = useGame();
  useTicks(500);
  const requested = table.pauseCause === PauseCause.REQUESTED;
  const pausedBy = room.tournamentId ? t.pausedByArbiter : t.pausedByHost;
  const away = table.seats.flatMap((seat, number) => (seat.away && !seat.removed ? [nameOf(number)] : []));
  return (
    <section class="card stack stopped">
      <h2>{t.paused}</h2>
      <p role="status">{requested ? pausedBy : away.length > 0 ? t.waitingFor(away) : t.reasons.TOO_FEW_PRESENT}</p>
      {table.status === GameStatus.PAUSED && <p class="muted">{t.endsIn(minutes(live.clock.waitLeftMs))}</p>}
      {isHost && requested && (
        <Action class="primary" does={() => play(moves.table.resume())}>
          {t.resume}
        </Action>
      )}
    </section>
  );
}
