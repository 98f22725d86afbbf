/** What comes before the timer starts: the colour and the die, the wildcard's line, and the cards' order. */

import { LineColour, moves, type NoLimiteCard, type NoLimitePublic } from "@inktable/sdk";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { swapWithNext } from "../../arrays";
import { t } from "../../i18n";
import { useGame } from "../../room/context";
import { Action } from "../../ui/Action";
import { IconButton } from "../../ui/Icon";
import { Shape } from "../../ui/Symbols";
import { Card, useRole } from "./Card";
import { texts } from "./texts";

// Which of a three-by-three grid's cells have a pip, by face.
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8]];
const AS_DEALT = [0, 1, 2];

function Choice({ game, prompt, children }: { game: NoLimitePublic; prompt: string; children: ComponentChildren }) {
  const { sideName } = useGame();
  return (
    <section class="card stack choice">
      <header>
        <div class="grow">
          <p class={game.allPlay ? "tag gold" : "tag"}>
            {game.allPlay ? texts.allPlay : texts.turnOf(t.team(sideName(game.turn)))}
          </p>
          <h2 aria-live="polite">{prompt}</h2>
        </div>
        {game.colour !== LineColour.UNSPECIFIED && <Die game={game} />}
      </header>
      {children}
    </section>
  );
}

function Die({ game }: { game: NoLimitePublic }) {
  const face = game.wildcard ? texts.wildcard : texts.line(game.line);
  return (
    <p class="rolled">
      <span class={`die colour-${game.colour}`} aria-hidden="true">
        {game.wildcard ? (
          <Shape symbol={0} />
        ) : (
          Array.from({ length: 9 }, (_, cell) => <i key={cell} class={PIPS[game.line]?.includes(cell) ? "pip" : ""} />)
        )}
      </span>
      <small>{`${texts.lineColours[game.colour]} · ${face}`}</small>
    </p>
  );
}

function Cards({ cards }: { cards: NoLimiteCard[] }) {
  return (
    <div class="three">
      {cards.map((card) => (
        <Card key={card.category} card={card} />
      ))}
    </div>
  );
}

export function Roll({ game }: { game: NoLimitePublic }) {
  const { seat, nameOf, play } = useGame();
  const mine = seat === game.rollerSeat;
  return (
    <Choice game={game} prompt={mine ? texts.youRoll : texts.rolls(nameOf(game.rollerSeat))}>
      <Cards cards={game.cards} />
      {mine && (
        <div class="row two">
          {[LineColour.PINK, LineColour.BLUE].map((colour) => (
            <Action key={colour} class={`big colour-${colour}`} onAction={() => play(moves.noLimite.roll(colour))}>
              {texts.lineColours[colour]}
            </Action>
          ))}
        </div>
      )}
    </Choice>
  );
}

export function Wildcard({ game }: { game: NoLimitePublic }) {
  const { seat, nameOf, play } = useGame();
  const { own } = useRole(game);
  const mine = seat === game.leadSeat;
  return (
    <Choice game={game} prompt={mine ? texts.youChooseLine : texts.choosesLine(nameOf(game.leadSeat))}>
      {!own?.lines.length && <Cards cards={game.cards} />}
      {own?.lines.map((line, index) => {
        const text = (
          <>
            <b>{index + 1}</b> <span>{line.words.join(" · ")}</span>
          </>
        );
        // Only a replay shows the lines to anyone else.
        return mine ? (
          <Action key={index} class="line-choice" onAction={() => play(moves.noLimite.chooseLine(index + 1))}>
            {text}
          </Action>
        ) : (
          <p key={index} class="note">
            {text}
          </p>
        );
      })}
    </Choice>
  );
}

export function Order({ game }: { game: NoLimitePublic }) {
  const { seat = -1, nameOf, play } = useGame();
  const { words, draws } = useRole(game);
  const [mine, setMine] = useState(game.proposedOrder.length > 0 ? game.proposedOrder : AS_DEALT);
  const [leads, proposed] = [seat === game.leadSeat, game.proposedOrder.length > 0];
  const order = leads ? mine : proposed ? game.proposedOrder : AS_DEALT;
  const sent = String(order) === String(game.proposedOrder);
  const toAccept = draws && !leads && proposed && !game.acceptedSeats.includes(seat);
  const waiting = proposed ? texts.drawersAgree : texts.orders(nameOf(game.leadSeat));
  return (
    <Choice game={game} prompt={leads && !sent ? texts.youOrder : toAccept ? texts.agreeOrder : waiting}>
      <div class="three">
        {order.map((index, slot) => (
          <div key={index} class="stack ordered">
            <Card card={game.cards[index] as NoLimiteCard} word={words[index]} />
            <small>{texts.fallsAt((game.settings?.fallsMs[slot] ?? 0) / 1000)}</small>
            {leads && (
              <div class="row">
                <IconButton
                  icon="left"
                  label={texts.earlier(words[index] ?? "")}
                  disabled={slot === 0}
                  onClick={() => setMine(swapWithNext(mine, slot - 1))}
                />
                <IconButton
                  icon="right"
                  label={texts.later(words[index] ?? "")}
                  disabled={slot === 2}
                  onClick={() => setMine(swapWithNext(mine, slot))}
                />
              </div>
            )}
          </div>
        ))}
      </div>
      {leads && !sent && (
        <Action class="primary big" onAction={() => play(moves.noLimite.order(mine))}>
          {texts.startTimer}
        </Action>
      )}
      {toAccept && (
        <Action class="primary big" onAction={() => play(moves.noLimite.acceptOrder())}>
          {texts.agree}
        </Action>
      )}
      {draws && <p class="note">{game.mime ? texts.fairMime : t.fairPlay}</p>}
    </Choice>
  );
}
