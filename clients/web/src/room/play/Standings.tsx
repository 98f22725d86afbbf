import { Outcome } from "@inktable/sdk";
import { minus } from "../../format";
import { t } from "../../i18n";
import { Name } from "../../moderation/Flag";
import { Icon } from "../../ui/Icon";
import { Avatar, PawnFigure } from "../../ui/Symbols";
import { useGame } from "../context";

/** The winners and the final scores of a finished game. */
export function Standings() {
  const { table, authorOf, sideName } = useGame();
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
                {hasTeams ? <bdi class="name">{label(side)}</bdi> : <Name author={authorOf(side)} class="name" />}
                {hasTeams && (
                  <small class="mates">
                    {seats.map((seat) => (
                      <Name key={seat} author={authorOf(seat)} />
                    ))}
                  </small>
                )}
              </span>
              <b class="score">{minus(score)}</b>
            </li>
          );
        })}
      </ol>
    </section>
  );
}
