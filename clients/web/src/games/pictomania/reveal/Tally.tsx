import { PictomaniaDrawEnd, type PictomaniaPublic, type PictomaniaReveal } from "@inktable/sdk";
import { minus, signed } from "../../../format";
import { Name } from "../../../moderation/Flag";
import { useGame } from "../../../room/context";
import { Fit } from "../../../ui/Fit";
import { Avatar } from "../../../ui/Symbols";
import { bonusOf } from "../Token";
import { texts } from "../texts";

interface Props {
  game: PictomaniaPublic;
  reveal: PictomaniaReveal;
}

export function whyRoundEnded(game: PictomaniaPublic, nameOf: (seat: number) => string): string {
  const tookLastToken = game.finishedSeats[game.tokens.length - 1];
  if (tookLastToken !== undefined) return texts.ended.lastToken(nameOf(tookLastToken));
  if (game.reveal?.drawEnd === PictomaniaDrawEnd.TIME) return texts.ended.time;
  // Ruleset 1 does not record the cause.
  return game.reveal?.drawEnd === PictomaniaDrawEnd.ALL_FINISHED ? texts.ended.allFinished : texts.ended.unknown;
}

/** The round's score, best total first, with the reason for every figure. */
export function Tally({ game, reveal }: Props) {
  const { table, seat, nameOf, authorOf } = useGame();
  const total = (side: number) => table.sides[side]?.score ?? 0;
  const seats = table.sides.map((_, side) => side).sort((a, b) => total(b) - total(a));
  const { blackSheep } = reveal;
  const misses = reveal.cards.filter((card) => card.seat === blackSheep && card.token === 0).length;
  return (
    <section class="card tally">
      <header>
        <h2>{texts.roundScores}</h2>
        <p class="muted">{whyRoundEnded(game, nameOf)}</p>
      </header>
      <ol>
        {seats.map((side, row) => (
          <li key={side} class={side === seat ? "me" : ""} style={{ "--row": seats.length - row }}>
            <h3>
              <Avatar name={nameOf(side)} hue={side} />
              <Fit text={nameOf(side)}>
                <Name author={authorOf(side)} />
              </Fit>
            </h3>
            <Figures game={game} reveal={reveal} side={side} />
            <p class="sum">
              <b>{signed(table.lastScore?.sides[side]?.points ?? 0)}</b> <small>{texts.score.round}</small>
            </p>
            <p class="sum total">
              <b>{minus(total(side))}</b> <small>{texts.score.total}</small>
            </p>
          </li>
        ))}
      </ol>
      <p class="sheep-note">
        {blackSheep !== undefined && <Sheep />}
        {blackSheep === undefined
          ? texts.noBlackSheep
          : texts.blackSheep(nameOf(blackSheep), misses, bonusOf(game, blackSheep) !== undefined)}
      </p>
    </section>
  );
}

function Figures({ game, reveal, side }: Props & { side: number }) {
  const items = useGame().table.lastScore?.sides[side]?.items;
  const points = (...labels: string[]) => items?.find(({ label }) => labels.includes(label))?.points ?? 0;
  const right = reveal.cards.filter((card) => card.token > 0);
  const guessers = right.filter((card) => card.pile === side).length;
  const [bonus, { why }] = [bonusOf(game, side), texts];
  const ofTakenBonus = reveal.blackSheep === side ? why.sheepBonus : guessers > 0 ? why.bonus : why.lostBonus;
  const figures: [number, string][] = [
    [points("received"), why.received(right.filter((card) => card.seat === side).length)],
    [points("kept"), why.kept(game.tokens.length - guessers, guessers)],
    [points("bonus", "black_sheep"), bonus === undefined ? why.noBonus : ofTakenBonus(bonus)],
  ];
  return (
    <ul class="reasons">
      {figures.map(([value, reason], index) => (
        <li key={index}>
          <b class={`points ${value > 0 ? "gain" : value < 0 ? "loss" : ""}`}>{signed(value)}</b> <span>{reason}</span>
        </li>
      ))}
    </ul>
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
