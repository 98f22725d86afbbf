import { Outcome, RoomStatus } from "@inktable/sdk";
import { useEffect } from "preact/hooks";
import { t } from "../i18n";
import { PlayAgain } from "../match/Party";
import { ReplayLink } from "../replay/ReplayLink";
import { Icon } from "../ui/Icon";
import { Avatar, minus, PawnFigure } from "../ui/Marks";
import { useGame } from "./context";
import { Start } from "./Lobby";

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
      <div class="row">
        {room.status !== RoomStatus.CLOSED && <Start label={t.rematch} />}
        {room.quickMatch && !isTable && <PlayAgain />}
        {!isTable && <ReplayLink gameId={view.gameId} />}
        {!isTable && (
          <button type="button" class="button" onClick={onLeave}>
            {room.tournamentId ? t.backToTournament : room.fixedSeats ? t.home : t.backToRoom}
          </button>
        )}
      </div>
    </main>
  );
}

export function Standings() {
  const { table, nameOf, sideName } = useGame();
  const { standings = [], outcome } = table.ending ?? {};
  const hasTeams = !!table.sides[0]?.pawn;
  const label = (side: number) => (hasTeams ? t.team(sideName(side)) : sideName(side));
  const winners = standings.filter((standing) => standing.place === 1).map((standing) => label(standing.side));
  return (
    <section class="card stack">
      {winners.length > 0 && (
        <span class="laurel">
          <Icon name="crown" />
        </span>
      )}
      <h2>{winners.length > 0 ? t.wins(winners, hasTeams) : t.abandoned}</h2>
      {outcome === Outcome.CUT_SHORT && <p class="muted">{t.cutShort}</p>}
      <ol class="people standings">
        {standings.map(({ side, place }) => {
          const { pawn = 0, seats = [], score = 0 } = table.sides[side] ?? {};
          return (
            <li key={side} class={place === 1 ? "first" : ""}>
              <b class="place">{place}</b>
              {hasTeams ? <PawnFigure pawn={pawn} /> : <Avatar name={sideName(side)} hue={side} />}
              <span class="grow">
                <bdi class="name">{label(side)}</bdi>
                {hasTeams && <small>{t.list(seats.map(nameOf))}</small>}
              </span>
              <b class="score">{minus(score)}</b>
            </li>
          );
        })}
      </ol>
    </section>
  );
}
