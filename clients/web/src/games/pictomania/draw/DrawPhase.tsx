import { GameStatus, type PictomaniaPrivate, type PictomaniaPublic } from "@inktable/sdk";
import { useState } from "preact/hooks";
import { DrawingPad } from "../../../canvas/DrawingPad";
import { t } from "../../../i18n";
import { useGame } from "../../../room/context";
import { Coach } from "../../../teaching/Coach";
import { Instruction } from "../../../teaching/Instruction";
import { Dialog } from "../../../ui/Dialog";
import { Fit } from "../../../ui/Fit";
import { Icon } from "../../../ui/Icon";
import { Shape } from "../../../ui/Symbols";
import { Lists } from "../Lists";
import { texts } from "../texts";
import { listsOf, wordOf } from "../words";
import { BonusTray, FinishDialog } from "./Finish";
import { GuessDialog } from "./GuessDialog";
import { Pile } from "./Pile";

export function DrawPhase({ game }: { game: PictomaniaPublic }) {
  const { view, table, seat, canvasOf } = useGame();
  const [open, setOpen] = useState<number | "words" | "finish">();
  const own = view.private?.game.value as PictomaniaPrivate | undefined;
  const [canvas, hand] = [seat === undefined ? undefined : canvasOf(seat), own?.hand];
  if (seat === undefined || !own || !canvas || !hand) return <Watching game={game} />;

  const others = table.canvases.filter((each) => each !== canvas).map((each) => each.penSeat);
  const cardOn = (pile: number) => own.guesses.find((guess) => guess.pile === pile)?.number;
  const unguessed = others.filter((pile) => cardOn(pile) === undefined);
  const [finished, hasGuessed] = [game.finishedSeats.includes(seat), own.guesses.length > 0];
  const close = () => setOpen(undefined);
  // A pause closes the dialog, which would otherwise cover the pause's notice.
  if (open !== undefined && table.status !== GameStatus.PLAYING) close();
  return (
    <div class={`draw-phase of-${table.canvases.length}`}>
      <Instruction>
        {finished ? texts.now.finished : unguessed.length > 0 ? texts.now.draw : texts.now.finish}
      </Instruction>
      <div class="own">
        <div class="my-word">
          <h2 class={`hue-${hand.symbol}`}>
            <Shape symbol={hand.symbol} />
            <b>{hand.number}</b>
            <span class="visually-hidden">{texts.yourWord}</span>
            <Fit class="word" text={wordOf(game, hand)} />
          </h2>
          <button type="button" class="button words-button" onClick={() => setOpen("words")}>
            <Icon name="list" /> {t.words}
          </button>
        </div>
        <DrawingPad canvas={canvas} />
      </div>
      <Lists game={game} hand={hand} />
      {!finished && !hasGuessed && <Coach step="pictomania.draw">{texts.tips.draw(wordOf(game, hand))}</Coach>}
      {!finished && !hasGuessed && <Coach step="pictomania.guess">{texts.tips.guess}</Coach>}
      {!finished && hasGuessed && <Coach step="pictomania.finish">{texts.tips.finish}</Coach>}
      <div class="piles">
        {others.map((pile) => (
          <Pile key={pile} game={game} pile={pile} myCard={cardOn(pile)} onOpen={() => setOpen(pile)} />
        ))}
        <BonusTray game={game} unguessed={unguessed} onAsk={() => setOpen("finish")} />
      </div>
      {open === "words" && (
        <Dialog title={t.words} wide onClose={close}>
          <Lists game={game} hand={hand} />
        </Dialog>
      )}
      {open === "finish" && <FinishDialog game={game} unguessed={unguessed} onClose={close} />}
      {typeof open === "number" && <GuessDialog game={game} own={own} pile={open} onClose={close} />}
    </div>
  );
}

/** The round as the TV and spectators see it. Long words get a wider share of a wide screen. */
function Watching({ game }: { game: PictomaniaPublic }) {
  const { table } = useGame();
  return (
    <div class={`watching-all of-${table.canvases.length}`} style={{ "--letters": String(listsOf(game)).length }}>
      <Instruction>{texts.now.watchDraw}</Instruction>
      <div class="piles">
        {table.canvases.map(({ penSeat }) => (
          <Pile key={penSeat} game={game} pile={penSeat} />
        ))}
      </div>
      <BonusTray game={game} />
      <Lists game={game} />
    </div>
  );
}
