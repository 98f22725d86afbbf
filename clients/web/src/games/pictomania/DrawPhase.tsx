import { GameStatus, moves, type PictomaniaPrivate, type PictomaniaPublic } from "@inktable/sdk";
import { useState } from "preact/hooks";
import { DrawingPad } from "../../canvas/DrawingPad";
import { Picture } from "../../canvas/Picture";
import { t } from "../../i18n";
import { DrawingFlag } from "../../moderation/Flag";
import { useGame } from "../../room/context";
import { Action } from "../../ui/Action";
import { Dialog } from "../../ui/Dialog";
import { Icon } from "../../ui/Icon";
import { Shape } from "../../ui/Symbols";
import { GuessDialog } from "./GuessDialog";
import { Lists } from "./Lists";
import { Token } from "./Token";
import { texts } from "./texts";
import { wordOf } from "./words";

export function DrawPhase({ game }: { game: PictomaniaPublic }) {
  const { view, table, seat, canvasOf } = useGame();
  const [open, setOpen] = useState<number | "words">();
  const own = view.private?.game.value as PictomaniaPrivate | undefined;
  const [canvas, hand] = [seat === undefined ? undefined : canvasOf(seat), own?.hand];
  const others = table.canvases.filter((each) => each !== canvas).map((each) => each.penSeat);
  const close = () => setOpen(undefined);
  // A pause closes the dialog, which would otherwise cover the pause's notice.
  if (open !== undefined && table.status !== GameStatus.PLAYING) close();
  return (
    <div class={canvas ? "draw-phase" : "draw-phase watching-all"}>
      {canvas && hand && (
        <div class="own">
          <div class="my-word">
            <h2 class={`hue-${hand.symbol}`}>
              <Shape symbol={hand.symbol} />
              <b>{hand.number}</b>
              <span class="visually-hidden">{texts.yourWord}</span>
              <span class="word">{wordOf(game, hand)}</span>
            </h2>
            <button type="button" class="button words-button" onClick={() => setOpen("words")}>
              <Icon name="list" /> {t.words}
            </button>
          </div>
          <DrawingPad canvas={canvas} />
        </div>
      )}
      <Lists game={game} hand={hand} />
      <div class="piles">
        {others.map((pile) => (
          <Pile
            key={pile}
            game={game}
            pile={pile}
            myCard={own?.guesses.find((guess) => guess.pile === pile)?.number}
            onOpen={own && (() => setOpen(pile))}
          />
        ))}
        <Bonus game={game} />
      </div>
      {open === "words" && (
        <Dialog title={t.words} wide onClose={close}>
          <Lists game={game} hand={hand} />
        </Dialog>
      )}
      {typeof open === "number" && own && <GuessDialog game={game} own={own} pile={open} onClose={close} />}
    </div>
  );
}

interface PileProps {
  game: PictomaniaPublic;
  pile: number;
  myCard: number | undefined;
  onOpen: (() => void) | undefined;
}

/** Someone's canvas, with the cards that lie on it. */
function Pile({ game, pile, myCard, onOpen }: PileProps) {
  const { table, seat = -1, nameOf, canvasOf } = useGame();
  const cards = game.placed.filter((card) => card.pile === pile).length;
  const bonus = game.tokens[game.finishedSeats.indexOf(pile)];
  const absence = table.seats[pile]?.removed ? t.gone : table.seats[pile]?.away && t.away;
  const face = (
    <>
      <Picture canvas={canvasOf(pile)} />
      <span class={`caption hue-${pile}`}>
        <bdi class="name">{nameOf(pile)}</bdi>
        {absence && <span class="tag">{absence}</span>}
        <span class="backs" role="img" aria-label={texts.cardCount(cards)}>
          {Array.from({ length: cards }, (_, index) => (
            <i key={index} />
          ))}
        </span>
      </span>
      {bonus !== undefined && <Token value={bonus} bonus />}
      {myCard !== undefined && <span class="number-card">{myCard}</span>}
      {myCard === undefined && onOpen && !game.finishedSeats.includes(seat) && (
        <span class="number-card empty" role="img" aria-label={t.guess}>
          ?
        </span>
      )}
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

/** The bonus tokens that are left, and the button that takes the highest. */
function Bonus({ game }: { game: PictomaniaPublic }) {
  const { seat, play } = useGame();
  const taken = seat === undefined ? undefined : game.tokens[game.finishedSeats.indexOf(seat)];
  return (
    <div class="bonus-tray">
      <p>
        <span class="visually-hidden">{taken === undefined ? texts.bonusLeft : texts.score.bonus}</span>
        {(taken === undefined ? game.tokens.slice(game.finishedSeats.length) : [taken]).map((value, index) => (
          <Token key={index} value={value} bonus />
        ))}
      </p>
      {taken !== undefined && <b>{texts.finished}</b>}
      {seat === undefined && <b aria-hidden="true">{texts.bonusLeft}</b>}
      {seat !== undefined && taken === undefined && (
        <Action class="primary" onAction={() => play(moves.pictomania.finish())}>
          {texts.finish}
        </Action>
      )}
    </div>
  );
}
