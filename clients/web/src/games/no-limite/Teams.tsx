import type { NoLimitePublic } from "@inktable/sdk";
import { t } from "../../i18n";
import { Name } from "../../moderation/Flag";
import { useGame } from "../../room/context";
import { Icon } from "../../ui/Icon";
import { PawnFigure } from "../../ui/Symbols";
import { texts } from "./texts";

export function Teams({ game }: { game: NoLimitePublic }) {
  const { table, seat, authorOf, sideLabel } = useGame();
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: On a wide screen this list scrolls, so the keyboard must reach it.
    <ul class="card people teams" tabIndex={0}>
      {table.sides.map((side, team) => (
        <li key={team}>
          <PawnFigure pawn={side.pawn} />
          <span class="grow">
            <b class="team-name">
              <bdi>{sideLabel(team)}</bdi>
            </b>
            {team === game.turn && <span class="tag gold">{texts.turn}</span>}
            {seat !== undefined && side.seats.includes(seat) && <span class="tag">{t.you}</span>}
            <small class="mates">
              {side.seats.map(
                (mate) =>
                  !table.seats[mate]?.removed && (
                    <span key={mate}>
                      {game.drawerSeats.includes(mate) && <Icon name="pencil" />}
                      <Name author={authorOf(mate)} />
                      {table.seats[mate]?.away && ` (${t.away})`}
                    </span>
                  ),
              )}
            </small>
          </span>
          <b class="score">{side.score}</b>
        </li>
      ))}
    </ul>
  );
}
