import { moves, type PictomaniaPrivate, type PictomaniaPublic } from "@inktable/sdk";
import { useState } from "preact/hooks";
import { Picture } from "../../../canvas/Picture";
import { t } from "../../../i18n";
import { DrawingFlag } from "../../../moderation/Flag";
import { useGame } from "../../../room/context";
import { Instruction } from "../../../teaching/Instruction";
import { Action } from "../../../ui/Action";
import { Dialog } from "../../../ui/Dialog";
import { Lists, type Pick } from "../Lists";
import { texts } from "../texts";

interface Props {
  game: PictomaniaPublic;
  own: PictomaniaPrivate;
  pile: number;
  onClose: () => void;
}

/** One drawing beside the words. A guess cannot be taken back, so it is picked first and then placed. */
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
              <Instruction>{picked ? texts.now.place : texts.now.pick}</Instruction>
              {picked && (
                <Action
                  class="primary"
                  onAction={() => play(moves.pictomania.guess(pile, picked.number, picked.symbol)).then(onClose)}
                >
                  {texts.placeCard(picked.number)}
                </Action>
              )}
              {!picked && usedNumbers.length > 0 && <small>{texts.usedNumbers}</small>}
            </div>
          ) : (
            <p class="note">{placed === undefined ? texts.now.finished : texts.youPlaced(placed)}</p>
          )}
        </div>
        <Lists game={game} hand={own.hand} {...(canGuess && { choice: { picked, usedNumbers, pick } })} />
      </div>
    </Dialog>
  );
}
