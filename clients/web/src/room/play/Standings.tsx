import { minus } from "../../format";
import { t } from "../../i18n";
import { Name } from "../../moderation/Flag";
import { Icon } from "../../ui/Icon";
import { Avatar, PawnFigure } from "../../ui/Symbols";
import { useGame } from "../context";
import { texts } from "./texts";
import { isOut, placesOf, WhyItEnded } from "./WhyItEnded";

/** The winners and the final scores of a finished game. */
export function Standings() {
  const { table, authorOf, sideName, sideLabel } = useGame();
  const standings = placesOf(table);
  const hasTeams = !!table.sides[0]?.pawn;
  const winners = standings.filter((standing) => standing.place === 1).map((standing) => sideLabel(standing.side));
  const verdict = winners.length > 1 && winners.length === standings.length ? texts.tie : t.wins(winners, hasTeams);
  return (
    <section class="card stack">
      {winners.length > 0 && (
        <span class="laurel">
          <Icon name="crown" />
        </span>
      )}
      <h2>{winners.length > 0 ? verdict : t.abandoned}</h2>
      <WhyItEnded />
      <ol class="people standings">
        {standings.map(({ side, place }) => {
          const { pawn = 0, seats = [], score = 0 } = table.sides[side] ?? {};
          return (
            <li key={side} class={place === 1 ? "first" : ""}>
              <b class="place">{place}</b>
              {hasTeams ? <PawnFigure pawn={pawn} /> : <Avatar name={sideName(side)} hue={side} />}
              <span class="grow">
                {hasTeams ? <bdi class="name">{sideLabel(side)}</bdi> : <Name author={authorOf(side)} class="name" />}
                {isOut(table, side) && <span class="tag">{texts.outOfGame}</span>}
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
