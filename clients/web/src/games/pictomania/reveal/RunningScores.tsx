import { minus, signed } from "../../../format";
import { useGame } from "../../../room/context";
import { Fit } from "../../../ui/Fit";
import type { OpenedPile } from "./staging";

/** Everyone's total, counting only what has been turned so far. The bonus tokens come later, in the tally. */
export function RunningScores({ opened }: { opened: OpenedPile[] }) {
  const { table, nameOf } = useGame();
  const current = opened.at(-1);
  return (
    <ol class="running-scores">
      {table.sides.map(({ score }, seat) => {
        const before = score - (table.lastScore?.sides[seat]?.points ?? 0);
        const total = opened.reduce((sum, each) => sum + pointsFrom(each, seat), before);
        const latest = current ? pointsFrom(current, seat) : 0;
        return (
          <li key={seat} class={`hue-${seat} ${seat === current?.pile ? "current" : ""}`}>
            <Fit text={nameOf(seat)} />
            <b key={total} class="score">
              {minus(total)}
            </b>
            {latest !== 0 && (
              <b key={`pile ${current?.pile}`} class={latest > 0 ? "points gain" : "points loss"}>
                {signed(latest)}
              </b>
            )}
          </li>
        );
      })}
    </ol>
  );
}

function pointsFrom({ pile, cards, turned, lost = 0 }: OpenedPile, seat: number): number {
  return seat === pile ? -lost : (cards.slice(0, turned).find((card) => card.seat === seat)?.token ?? 0);
}
