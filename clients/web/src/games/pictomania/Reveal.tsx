import { GameStatus, moves, type PictomaniaPublic, type PictomaniaReveal } from "@inktable/sdk";
import { useEffect, useState } from "preact/hooks";
import { Picture } from "../../canvas/Picture";
import { t } from "../../i18n";
import { DrawingFlag, Name } from "../../moderation/Flag";
import { useGame } from "../../room/context";
import { Ready } from "../../room/play/Ready";
import { Icon, IconButton } from "../../ui/Icon";
import { Avatar, Shape } from "../../ui/Symbols";
import { Tally } from "./Tally";
import { Token } from "./Token";
import { texts } from "./texts";
import { wordOf } from "./words";

const PILE_MS = 2600;
const CARD_MS = 550;
const TALLY_ON_TABLE_MS = 10_000;

interface Props {
  game: PictomaniaPublic;
  reveal: PictomaniaReveal;
  onLastSeen: () => void;
}

/** Turns the piles over one by one, then shows the score. It advances by itself until you press a button. */
export function Reveal({ game, reveal, onLastSeen }: Props) {
  const { table, isTable } = useGame();
  const [{ step, steered }, setPlace] = useState({ step: 0, steered: false });
  const piles = table.canvases.map((canvas) => canvas.penSeat);
  const [pile, ended] = [piles[step], table.status === GameStatus.ENDED];
  const cards = reveal.cards.filter((card) => card.pile === pile);
  const goTo = (to: number) => setPlace({ step: to, steered: true });
  useEffect(() => {
    if (steered || (pile === undefined && !(ended && isTable))) return;
    const next = () => (pile === undefined ? onLastSeen() : setPlace({ step: step + 1, steered }));
    const timer = setTimeout(next, pile === undefined ? TALLY_ON_TABLE_MS : PILE_MS + cards.length * CARD_MS);
    return () => clearTimeout(timer);
  }, [step, steered]);

  return (
    <div class="reveal">
      {pile === undefined ? <Tally reveal={reveal} /> : <OpenPile key={pile} game={game} reveal={reveal} pile={pile} />}
      <div class="dock">
        {!isTable && (
          <IconButton icon="left" label={texts.previous} disabled={step === 0} onClick={() => goTo(step - 1)} />
        )}
        {pile !== undefined && <span class="pill">{`${step + 1} / ${piles.length}`}</span>}
        {pile !== undefined && !isTable && (
          <>
            <IconButton icon="right" label={t.next} onClick={() => goTo(step + 1)} />
            <button type="button" class="button" onClick={() => goTo(piles.length)}>
              {texts.toScores}
            </button>
          </>
        )}
        {pile === undefined && !ended && <Ready readySeats={game.readySeats} move={moves.pictomania.ready()} />}
        {pile === undefined && ended && !isTable && (
          <button type="button" class="button primary big" onClick={onLastSeen}>
            {texts.whoWon}
          </button>
        )}
      </div>
    </div>
  );
}

function OpenPile({ game, reveal, pile }: { game: PictomaniaPublic; reveal: PictomaniaReveal; pile: number }) {
  const { nameOf, authorOf, canvasOf } = useGame();
  const { symbol = 0, number = 0 } = reveal.hands[pile] ?? {};
  const cards = reveal.cards.filter((card) => card.pile === pile);
  const right = cards.filter((card) => card.token > 0);
  const turnOf = (card: (typeof cards)[number]) => ({ "--at": `${600 + cards.indexOf(card) * CARD_MS}ms` });
  return (
    <section class="card open-pile" aria-live="polite">
      <header class="my-word">
        <h2 class={`hue-${symbol}`}>
          <Shape symbol={symbol} />
          <b>{number}</b>
          <span class="word">{wordOf(game, { symbol, number })}</span>
        </h2>
      </header>
      <div class="frame flagged">
        <Picture canvas={canvasOf(pile)} />
        <DrawingFlag canvas={canvasOf(pile)} />
      </div>
      <ol class="people">
        <li class="owner">
          <Avatar name={nameOf(pile)} hue={pile} />
          <bdi class="name grow">{texts.drawnBy(nameOf(pile))}</bdi>
          <span
            class="purse"
            role="img"
            aria-label={texts.keeps(game.tokens.slice(right.length).reduce((sum, value) => sum + value, 0))}
          >
            {game.tokens.map((value, index) => (
              <span key={index} class={right[index] ? "given" : ""} style={right[index] && turnOf(right[index])}>
                <Token value={value} />
              </span>
            ))}
          </span>
        </li>
        {cards.length === 0 && <li class="muted">{texts.noGuesses}</li>}
        {cards.map((card, index) => (
          <li
            key={card.seat}
            class={card.token ? "turned right" : "turned wrong"}
            style={{ ...turnOf(card), "--row": index + 1 }}
          >
            <span class="number-card">{card.number}</span>
            <span class="grow">
              <Name author={authorOf(card.seat)} class="name" />
            </span>
            <Icon name={card.token ? "check" : "close"} />
            <span class="visually-hidden">{card.token ? t.right : t.wrong}</span>
            <span class="taken">{card.token > 0 && <Token value={card.token} />}</span>
          </li>
        ))}
      </ol>
    </section>
  );
}
