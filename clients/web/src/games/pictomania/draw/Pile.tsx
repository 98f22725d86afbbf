import type { PictomaniaPublic } from "@inktable/sdk";
import { Picture } from "../../../canvas/Picture";
import { t } from "../../../i18n";
import { DrawingFlag } from "../../../moderation/Flag";
import { useGame } from "../../../room/context";
import { Fit } from "../../../ui/Fit";
import { bonusOf, Token } from "../Token";
import { texts } from "../texts";

interface Props {
  game: PictomaniaPublic;
  pile: number;
  myCard?: number | undefined;
  onOpen?: () => void;
}

/** Someone's canvas, with the cards that lie on it. All that changes lies over the picture, so nothing shifts. */
export function Pile({ game, pile, myCard, onOpen }: Props) {
  const { table, seat = -1, nameOf, canvasOf } = useGame();
  const cards = game.placed.filter((card) => card.pile === pile);
  const bonus = bonusOf(game, pile);
  const absence = table.seats[pile]?.removed ? t.gone : table.seats[pile]?.away && t.away;
  const face = (
    <>
      <span class="sheet">
        <Picture canvas={canvasOf(pile)} />
        <span class="marks">
          {absence && <span class="tag">{absence}</span>}
          <span class="backs" role="img" aria-label={texts.cardCount(cards.length)}>
            {cards.map((card) => (
              <i key={card.seat} class={`hue-${card.seat}`} />
            ))}
          </span>
        </span>
      </span>
      <span class={`caption hue-${pile}`}>
        <Fit text={nameOf(pile)} />
      </span>
      {bonus !== undefined && <Token value={bonus} bonus />}
      {myCard !== undefined && <span class="number-card">{myCard}</span>}
      {myCard === undefined && onOpen && !game.finishedSeats.includes(seat) && <span class="tag gold">{t.guess}</span>}
    </>
  );
  return (
    <div class="flagged pile-place">
      {onOpen ? (
        <button type="button" class="pile" onClick={onOpen}>
          {face}
        </button>
      ) : (
        <div class="pile">{face}</div>
      )}
      <DrawingFlag canvas={canvasOf(pile)} />
    </div>
  );
}
