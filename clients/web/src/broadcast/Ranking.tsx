import type { Tournament, TournamentRound, TournamentStanding } from "@inktable/sdk";
import { minus, numberFormat } from "../format";
import { isFinal, roundName, roundReached, useTournament } from "../tournament/context";
import { tt } from "../tournament/texts";
import { Fit } from "../ui/Fit";
import type { Aired } from "./aired";
import { RowName } from "./RowName";
import { Scaled } from "./Scaled";
import { texts } from "./texts";
import { PAGE_MS, pageOf, useTurn } from "./turns";

const points = numberFormat(2);

/** The leaders stay up. The rest of the field passes below them, a page at a time. */
export function Standings({ aired, rows }: { aired: Aired; rows: number }) {
  const { standings } = aired.tournament;
  const turn = useTurn(PAGE_MS);
  const leaders = standings.length > rows ? Math.floor(rows / 2) : rows;
  const rest = pageOf(standings.slice(leaders), rows - leaders || 1, turn);
  // A knockout ranks by how far each got, so points would seem to be out of order.
  const figureOf = (line: TournamentStanding) => {
    const isLeftBehind = line.knockoutRound === 1 && (standings[0]?.knockoutRound ?? 0) > 1;
    const reached = isLeftBehind ? aired.tournament.rounds[0] : roundReached(aired.tournament, line);
    return reached ? roundName(reached) : points(line.points);
  };
  const shown = [...standings.slice(0, leaders), ...rest.items];
  return (
    <section class="ranking card" aria-label={tt.tabs.standings}>
      <h2>
        {tt.tabs.standings}{" "}
        {aired.held && <small>{isFinal(aired.held) ? texts.beforeFinal : texts.before(aired.held.number)}</small>}
      </h2>
      <ol class={shown.length > 16 ? "in-columns" : undefined} style={{ "--rows": Math.ceil(shown.length / 2) }}>
        {shown.map((line, index) => (
          <li key={line.competitor} class={index === leaders && rest.page > 0 ? "after-gap" : undefined}>
            <b class="rank">{line.rank || "–"}</b>
            <RowName name={line.name} />
            <b>{figureOf(line)}</b>
          </li>
        ))}
      </ol>
    </section>
  );
}

interface BracketProps {
  tournament: Tournament;
  rounds: TournamentRound[];
  isSmall: boolean;
}

/** The latest knockout rounds, side by side. One with many tables shows them a page at a time. */
export function Bracket({ tournament, rounds, isSmall }: BracketProps) {
  const { nameOf } = useTournament();
  const turn = useTurn(PAGE_MS);
  return (
    <section class="bracket" aria-label={texts.parts.bracket}>
      <Scaled most={isSmall ? 1 : 1.6}>
        <div class="stages">
          {rounds.slice(isSmall ? -2 : -5).map((round) => {
            const { items, page, pages } = pageOf(round.tables, isSmall ? 2 : 4, turn);
            const byes = pageOf(round.byes, isSmall ? 3 : 8, turn);
            // Round n is at index n - 1, so this is the next one.
            const next = tournament.rounds[round.number];
            const through = next && [...next.byes, ...next.noShows, ...next.tables.flatMap((each) => each.competitors)];
            return (
              <div key={round.number} class="stage">
                <h3>
                  {roundName(round)} {pages > 1 && <small>{`${page + 1}/${pages}`}</small>}
                </h3>
                {items.map(({ competitors, results }) => (
                  <ol key={competitors[0]} class="sides card">
                    {competitors.map((competitor, side) => {
                      const result = results[side];
                      const hasWon = through ? through.includes(competitor) : result?.place === 1;
                      return (
                        <li key={competitor} class={hasWon ? "won" : undefined}>
                          <Fit text={nameOf(competitor)} />
                          {result && <b>{minus(result.score)}</b>}
                        </li>
                      );
                    })}
                  </ol>
                ))}
                {round.byes.length > 0 && (
                  <p>
                    {tt.byes}: {byes.items.map(nameOf).join(", ")}{" "}
                    {byes.pages > 1 && <small>{`${byes.page + 1}/${byes.pages}`}</small>}
                  </p>
                )}
              </div>
            );
          })}
        </div>
      </Scaled>
    </section>
  );
}
