import type { PictomaniaPublic, PictomaniaReveal } from "@inktable/sdk";
import { useEffect } from "preact/hooks";
import { Picture } from "../../../canvas/Picture";
import { signed } from "../../../format";
import { t } from "../../../i18n";
import { DrawingFlag, Name } from "../../../moderation/Flag";
import { useGame } from "../../../room/context";
import { playCue } from "../../../sound";
import { Fit } from "../../../ui/Fit";
import { Icon } from "../../../ui/Icon";
import { Avatar, Shape } from "../../../ui/Symbols";
import { Token } from "../Token";
import { texts } from "../texts";
import { wordOf } from "../words";
import type { OpenedPile } from "./staging";

interface Props {
  game: PictomaniaPublic;
  reveal: PictomaniaReveal;
  opened: OpenedPile;
}

/** One drawing with its word, and its cards as far as they have been turned. */
export function OpenPile({ game, reveal, opened: { pile, cards, showsWord, turned, lost } }: Props) {
  const { isTable, nameOf, authorOf, canvasOf } = useGame();
  const { symbol = 0, number = 0 } = reveal.hands[pile] ?? {};
  const given = cards.slice(0, turned).filter((card) => card.token > 0).length;
  // Only the TV sounds the cards, as a room of phones would each do it at a slightly different moment.
  useEffect(() => {
    if (isTable && turned > 0) playCue(cards[turned - 1]?.token ? "reveal" : "place");
  }, [turned]);
  return (
    <section class="card open-pile" style={{ "--cards": game.tokens.length }}>
      <header class="my-word" aria-live="polite">
        {showsWord ? (
          <h2 key="word" class={`shown hue-${symbol}`}>
            <Shape symbol={symbol} />
            <b>{number}</b>
            <Fit class="word" text={wordOf(game, { symbol, number })} />
          </h2>
        ) : (
          <h2>
            <Fit text={texts.whatIsIt} />
          </h2>
        )}
      </header>
      <div class="frame flagged">
        <Picture canvas={canvasOf(pile)} />
        <DrawingFlag canvas={canvasOf(pile)} />
      </div>
      <ol class="people">
        <li class="owner">
          <Avatar name={nameOf(pile)} hue={pile} />
          <Fit text={texts.drawnBy(nameOf(pile))} />
          <span class="tokens" aria-hidden="true">
            {game.tokens.map((value, index) => (
              <span key={index} class={index < given ? "given" : ""}>
                <Token value={value} />
              </span>
            ))}
          </span>
        </li>
        {cards.map((card, index) => {
          const verdict = index >= turned ? undefined : card.token ? "right" : "wrong";
          const isMistake = verdict === "wrong" && card.symbol !== undefined;
          const meant = isMistake ? ` “${wordOf(game, { symbol: card.symbol ?? 0, number: card.number })}”` : "";
          return (
            <li key={card.seat} class={verdict ? `turned ${verdict}` : "face-down"} style={{ "--row": index + 1 }}>
              <span class="number-card">{verdict && card.number}</span>
              <Fit text={nameOf(card.seat) + meant}>
                <Name author={authorOf(card.seat)} />
                {meant && <bdi class="meant">{meant}</bdi>}
              </Fit>
              <span class="verdict">
                {verdict && <Icon name={card.token ? "check" : "close"} />}
                {verdict && <span class="visually-hidden">{t[verdict]}</span>}
                {verdict === "right" && <Token value={card.token} />}
              </span>
            </li>
          );
        })}
        <li class={lost === undefined ? "left-over" : "left-over shown"}>
          <span class="grow">
            {cards.length === 0 ? texts.noGuesses : texts.why.kept(game.tokens.length - given, given)}
          </span>
          <b class="points loss">{lost ? signed(-lost) : ""}</b>
        </li>
      </ol>
    </section>
  );
}
