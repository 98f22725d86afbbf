import type { NoLimitePublic } from "@inktable/sdk";
import { t } from "../../i18n";
import { Name } from "../../moderation/Flag";
import { useGame } from "../../room/context";
import { Icon } from "../../ui/Icon";
import { PawnFigure } from "../../ui/Symbols";
import { texts } from "./texts";

export function Teams({ game }: { game: NoLimitePublic }) {
  const { table, seat, authorOf, sideName } = useGame();
  return (
    <ul class="card people teams">
      {table.sides.map((side, team) => (
        <li key={team}>
          <PawnFigure pawn={side.pawn} />
          <span class="grow">
            <b>{t.team(sideName(team))}</b>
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
