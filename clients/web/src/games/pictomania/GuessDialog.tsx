import { moves, type PictomaniaPrivate, type PictomaniaPublic } from "@inktable/sdk";
import { useState } from "preact/hooks";
import { Picture } from "../../canvas/Picture";
import { t } from "../../i18n";
import { DrawingFlag } from "../../moderation/Flag";
import { useGame } from "../../room/context";
import { Action } from "../../ui/Action";
import { Dialog } from "../../ui/Dialog";
import { Lists, type Pick } from "./Lists";
import { texts } from "./texts";

const NUMBERS = [1, 2, 3, 4, 5, 6, 7];

interface Props {
  game: PictomaniaPublic;
  own: PictomaniaPrivate;
  pile: number;
  onClose: () => void;
}

/** One drawing beside all the words. A guess cannot be taken back, so it is picked first and then placed. */
export function GuessDialog({ game, own, pile, onClose }: Props) {
  const { seat = -1, nameOf, canvasOf, play } = useGame();
  const [picked, pick] = useState<Pick>();
  const placed = own.guesses.find((guess) => guess.pile === pile)?.number;
  const canGuess = placed === undefined && !game.finishedSeats.includes(seat);
  const usedNumbers = own.guesses.map((guess) => guess.number);
  return (
    <Dialog title={t.drawingBy(nameOf(pile))} wide onClose={onClose}>
      <div class="guessing">
        <div class="subject">
          <div class="frame flagged">
            <Picture canvas={canvasOf(pile)} />
            <DrawingFlag canvas={canvasOf(pile)} />
          </div>
          {canGuess ? (
            <div class="hand">
              <div class="number-cards">
                {NUMBERS.map((number) => (
                  <button
                    key={number}
                    type="button"
                    class="number-card"
                    aria-label={texts.card(number)}
                    aria-pressed={picked?.number === number}
                    disabled={usedNumbers.includes(number)}
                    onClick={() => pick({ number })}
                  >
                    {number}
                  </button>
                ))}
              </div>
              <Action
                class="primary"
                disabled={!picked}
                onAction={() => play(moves.pictomania.guess(pile, picked?.number ?? 0)).then(onClose)}
              >
                {picked ? texts.placeCard(picked.number) : texts.pickWord}
              </Action>
            </div>
          ) : (
            <p class="note">{placed === undefined ? t.reasons.ALREADY_FINISHED : texts.youPlaced(placed)}</p>
          )}
        </div>
        <Lists game={game} hand={own.hand} {...(canGuess && { choice: { picked, usedNumbers, pick } })} />
      </div>
    </Dialog>
  );
}
