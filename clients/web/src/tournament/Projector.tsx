import { RoundStatus, TournamentStatus } from "@inktable/sdk";
import { useEffect, useState } from "preact/hooks";
import { t } from "../i18n";
import { IconButton } from "../ui/Icon";
import { Qr } from "../ui/Qr";
import { Awaited } from "./arbiter/Call";
import { useSpectatorsLink } from "./arbiter/Links";
import { roundName, summary, useTournament } from "./context";
import { TableCard, Unseated } from "./Rounds";
import { StandingsTable } from "./Standings";
import { tt } from "./texts";

const SLIDE_MS = 12_000;
const ROWS_PER_COLUMN = 20;
const TABLES_PER_ROW = 4;

function chunks<T>(items: T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
}

/** The view for a projector: the round's tables and the standings in turn, a screenful at a time. */
export function Projector() {
  const { tournament, settings, hasTeams, link } = useTournament();
  const { href, made } = useSpectatorsLink(!settings.room?.private);
  const { standings, status } = tournament;
  const round = status < TournamentStatus.FINISHED ? tournament.rounds.at(-1) : undefined;
  // The larger QR code of a view-only link takes the room of a few rows.
  const rowsPerColumn = made ? ROWS_PER_COLUMN - 3 : ROWS_PER_COLUMN;
  const lines = settings.tableSize * (hasTeams ? 2 : 1);
  const tableSlides = chunks(
    round?.tables.map((_, index) => index + 1) ?? [],
    TABLES_PER_ROW * (lines > 4 ? 2 : 3),
  ).map(
    (numbers, index, all) =>
      round && (
        <div key={numbers[0]} class="tables">
          {numbers.map((number) => (
            <TableCard key={number} round={round} number={number} />
          ))}
          {index === all.length - 1 && <Unseated round={round} />}
        </div>
      ),
  );
  const standingSlides = chunks(standings, 2 * rowsPerColumn).map((rows, index) => (
    <div key={index} class="columns">
      {chunks(rows, rows.length > ROWS_PER_COLUMN / 2 ? Math.ceil(rows.length / 2) : rows.length).map((column) => (
        <div key={column[0]?.competitor} class="card">
          <StandingsTable standings={column} rounds={[]} />
        </div>
      ))}
    </div>
  ));
  // While people look for their tables, nothing else is shown.
  const seating = round?.status === RoundStatus.SEATED || round?.status === RoundStatus.CALLED;
  const slides = seating ? tableSlides : [...standingSlides, ...tableSlides];
  const [turn, setTurn] = useState(0);
  useEffect(() => {
    const timer = setTimeout(() => setTurn(turn + 1), SLIDE_MS);
    return () => clearTimeout(timer);
  }, [turn]);
  const shown = turn % Math.max(1, slides.length);
  const onTables = round && (seating || shown >= standingSlides.length);
  return (
    <main class="projector">
      <header class={made ? "long-link" : undefined}>
        <IconButton icon="left" label={t.backToTournament} onClick={() => location.assign(link())} />
        <div class="grow">
          <h1>
            <bdi>{settings.title}</bdi> · {onTables ? roundName(round) : tt.tabs.standings}
          </h1>
          <p>{summary(tournament)}</p>
        </div>
        {slides.length > 1 && (
          <>
            <b>{`${shown + 1}/${slides.length}`}</b>
            <IconButton icon="right" label={t.next} onClick={() => setTurn(turn + 1)} />
          </>
        )}
        {href && <Qr text={href} label={tt.qrOf(tt.publicPage)} />}
      </header>
      {slides[shown] ?? <p class="card">{tt.noRounds}</p>}
      {round?.status === RoundStatus.CALLED && <Awaited round={round} />}
    </main>
  );
}
