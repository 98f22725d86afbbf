import { RoundStatus, TournamentStatus } from "@inktable/sdk";
import { useEffect, useState } from "preact/hooks";
import { t } from "../../i18n";
import { IconButton } from "../../ui/Icon";
import { Qr } from "../../ui/Qr";
import { Awaited } from "../arbiter/Call";
import { useSpectatorsLink } from "../arbiter/Links";
import { roundName, summary, useTournament } from "../context";
import { TableCard, Unseated } from "../Rounds";
import { StandingsTable, Winner } from "../Standings";
import { tt } from "../texts";
import { useScreenfuls } from "./screenfuls";
import "./projector.css";

const SLIDE_MS = 12_000;
// A field of up to this many is not split into columns.
const SHORT_LIST = 10;
// Up to this many leave room for larger text.
const FEW_TABLES = 3;
const FEW_COMPETITORS = 18;
// They fill columns of six in projector.css. A name that is followed by its team's needs twice the width.
const AWAITED_AT_ONCE = 24;
const AWAITED_AT_ONCE_IN_TEAMS = 12;

function chunks<T>(items: T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
}

/** The view for a projector: the round's tables and the standings in turn, a screenful at a time. */
export function Projector() {
  const { tournament, settings, hasTeams, link } = useTournament();
  const { href, made } = useSpectatorsLink(!settings.room?.private);
  const { standings, status } = tournament;
  const round = status < TournamentStatus.FINISHED ? tournament.rounds.at(-1) : undefined;
  const { area, flow, rows, columns, tableScreens } = useScreenfuls();
  const standingSlides = chunks(standings, columns * rows);
  // While people look for their tables, nothing else is shown.
  const seating = round?.status === RoundStatus.SEATED || round?.status === RoundStatus.CALLED;
  const isFew = seating ? round.tables.length <= FEW_TABLES : standings.length <= FEW_COMPETITORS;
  const firstOfTables = seating ? 0 : standingSlides.length;
  const slides = firstOfTables + (round ? tableScreens : 0);
  const [turn, setTurn] = useState(0);
  useEffect(() => {
    const timer = setTimeout(() => setTurn(turn + 1), SLIDE_MS);
    return () => clearTimeout(timer);
  }, [turn]);
  useEffect(() => setTurn(0), [round?.number, seating]);
  const shown = turn % Math.max(1, slides);
  const onTables = round && shown >= firstOfTables;
  const listed = onTables ? [] : (standingSlides[shown] ?? []);
  const perColumn = listed.length > Math.min(rows, SHORT_LIST) ? Math.ceil(listed.length / columns) : rows;
  return (
    <main class={isFew ? "projector few" : "projector"}>
      <header class={made ? "long-link" : undefined}>
        <IconButton icon="left" label={t.backToTournament} onClick={() => location.assign(link())} />
        <div class="grow">
          <h1>
            <bdi>{settings.title}</bdi> · {onTables ? roundName(round) : tt.tabs.standings}
          </h1>
          <p>{summary(tournament)}</p>
        </div>
        {slides > 1 && (
          <>
            <b>{`${shown + 1}/${slides}`}</b>
            <IconButton icon="right" label={t.next} onClick={() => setTurn(turn + 1)} />
          </>
        )}
        {href && <Qr text={href} label={tt.qrOf(tt.publicPage)} />}
      </header>
      <Winner />
      <div ref={area} class="slide">
        {slides === 0 && <p class="card">{tt.noRounds}</p>}
        <div class="columns">
          {chunks(listed, perColumn).map((column) => (
            <div key={column[0]?.competitor} class="card">
              <StandingsTable standings={column} rounds={[]} />
            </div>
          ))}
        </div>
        {/* The tables are laid out even while they are hidden, since that is how their screenfuls are counted. */}
        <div
          ref={flow}
          class={onTables ? "flow" : "flow unseen"}
          style={{ "--screen": onTables ? shown - firstOfTables : 0 }}
        >
          {round?.tables.map((_, index) => (
            <TableCard key={index} round={round} number={index + 1} />
          ))}
          {round && <Unseated round={round} />}
        </div>
      </div>
      {round?.status === RoundStatus.CALLED && (
        <Awaited round={round} most={hasTeams ? AWAITED_AT_ONCE_IN_TEAMS : AWAITED_AT_ONCE} />
      )}
    </main>
  );
}
