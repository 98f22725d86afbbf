import type { PictomaniaReveal } from "@inktable/sdk";
import { minus, signed } from "../../format";
import { Name } from "../../moderation/Flag";
import { useGame } from "../../room/context";
import { Avatar } from "../../ui/Symbols";
import { texts } from "./texts";

/** The round's itemised score, best total first, and its black sheep. */
export function Tally({ reveal }: { reveal: PictomaniaReveal }) {
  const { table, seat, nameOf, authorOf } = useGame();
  const total = (side: number) => table.sides[side]?.score ?? 0;
  const seats = table.sides.map((_, side) => side).sort((a, b) => total(b) - total(a));
  const item = (side: number, ...labels: string[]) => {
    const found = table.lastScore?.sides[side]?.items.find(({ label }) => labels.includes(label));
    return found ? signed(found.points) : "–";
  };
  const { blackSheep } = reveal;
  const misses = reveal.cards.filter((card) => card.seat === blackSheep && card.token === 0).length;
  return (
    <section class="card stack tally">
      <h2>{texts.roundScores}</h2>
      <table>
        <thead>
          <tr>
            <td />
            {[texts.score.received, texts.score.kept, texts.score.bonus, texts.score.round, texts.score.total].map(
              (heading) => (
                <th key={heading} scope="col">
                  {heading}
                </th>
              ),
            )}
          </tr>
        </thead>
        <tbody>
          {seats.map((side) => (
            <tr key={side} class={side === seat ? "me" : ""}>
              <th scope="row">
                <Avatar name={nameOf(side)} hue={side} />
                <Name author={authorOf(side)} class="name" />
              </th>
              <td>{item(side, "received")}</td>
              <td>{item(side, "kept")}</td>
              <td>{item(side, "bonus", "black_sheep")}</td>
              <td>{signed(table.lastScore?.sides[side]?.points ?? 0)}</td>
              <td class="score">{minus(total(side))}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <p class="sheep-note">
        {blackSheep !== undefined && <Sheep />}
        {blackSheep === undefined ? texts.noBlackSheep : texts.blackSheep(nameOf(blackSheep), misses)}
      </p>
    </section>
  );
}

function Sheep() {
  return (
    <svg class="sheep" viewBox="0 0 64 48" aria-hidden="true">
      <path d="M22 34v11M30 36v9M42 36v9M50 34v11" stroke="#221c35" stroke-width="4" stroke-linecap="round" />
      <path
        d="M18 14a8 8 0 0112-6 8 8 0 0113 0 8 8 0 0113 6 8 8 0 012 14 8 8 0 01-11 8 8 8 0 01-13 1 8 8 0 01-13-3 9 9 0 01-3-20z"
        fill="#221c35"
      />
      <path
        d="M14 10c7 0 9 7 7 14s-5 9-9 9-8-5-8-12 3-11 10-11zM5 14l-4 5M21 14l5 5"
        fill="#5d5670"
        stroke="#5d5670"
        stroke-width="3"
        stroke-linecap="round"
      />
      <path d="M9 19h.1M16 19h.1" stroke="#fff" stroke-width="4" stroke-linecap="round" />
    </svg>
  );
}
