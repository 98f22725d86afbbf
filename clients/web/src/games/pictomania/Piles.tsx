import type { PictomaniaPrivate, PictomaniaPublic } from "@inktable/sdk";
import { Picture } from "../../canvas/Picture";
import { t } from "../../i18n";
import { DrawingFlag } from "../../moderation/Flag";
import { useGame } from "../../room/context";
import { Standings } from "../../room/play/Standings";
import { Fit } from "../../ui/Fit";
import { Icon } from "../../ui/Icon";
import { Shape } from "../../ui/Symbols";
import type { Secrets } from "../definition";
import { Lists } from "./Lists";
import { Tally } from "./reveal/Tally";
import { bonusOf, Token } from "./Token";
import { wordOf } from "./words";

interface Props {
  game: PictomaniaPublic;
  secrets: Secrets;
}

/** Pictomania with every drawing in sight at once, and as many cards face up as the viewer knows. */
export function Piles({ game, secrets }: Props) {
  const { table } = useGame();
  return (
    <div class={`all-piles of-${table.canvases.length}`}>
      {table.canvases.length > 0 && (
        <div class="piles">
          {table.canvases.map(({ id, penSeat }) => (
            <Pile key={id} game={game} secrets={secrets} pile={penSeat} />
          ))}
        </div>
      )}
      <div class="stack beside">
        {table.ending && <Standings />}
        {game.reveal ? <Tally game={game} reveal={game.reveal} /> : !table.ending && <Lists game={game} />}
      </div>
    </div>
  );
}

function Pile({ game, secrets, pile }: Props & { pile: number }) {
  const { table, nameOf, canvasOf } = useGame();
  const secretOf = (seat: number) => secrets[seat]?.game.value as PictomaniaPrivate | undefined;
  const hand = game.reveal?.hands[pile] ?? secretOf(pile)?.hand;
  const numberBy = (seat: number) =>
    (game.reveal?.cards.filter((card) => card.seat === seat) ?? secretOf(seat)?.guesses)?.find(
      (card) => card.pile === pile,
    )?.number;
  const bonus = bonusOf(game, pile);
  const absence = table.seats[pile]?.removed ? t.gone : table.seats[pile]?.away && t.away;
  return (
    <section class="pile" aria-label={nameOf(pile)}>
      <h2 class={`caption hue-${pile}`}>
        <Fit text={nameOf(pile)} />
        {absence && <span class="tag">{absence}</span>}
      </h2>
      <div class="flagged">
        <Picture canvas={canvasOf(pile)} />
        <DrawingFlag canvas={canvasOf(pile)} />
      </div>
      {bonus !== undefined && <Token value={bonus} bonus />}
      <p class={hand ? `drawn hue-${hand.symbol}` : "drawn muted"}>
        {hand && <Shape symbol={hand.symbol} />}
        <b>{hand?.number ?? "?"}</b>
        {hand && <Fit text={wordOf(game, hand)} />}
      </p>
      <ol class="laid" aria-label={t.guesses}>
        {game.placed.map(({ seat, pile: onto }) => {
          if (onto !== pile) return null;
          const number = numberBy(seat);
          const verdict = hand && number ? (number === hand.number ? "right" : "wrong") : undefined;
          return (
            <li key={seat} class={verdict}>
              <b>{number ?? "?"}</b>
              <bdi>{nameOf(seat)}</bdi>
              {verdict && <Icon name={verdict === "right" ? "check" : "close"} />}
              {verdict && <span class="visually-hidden">{t[verdict]}</span>}
            </li>
          );
        })}
      </ol>
    </section>
  );
}
