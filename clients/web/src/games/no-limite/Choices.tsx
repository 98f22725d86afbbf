/** What comes before the timer starts: the colour and the die, the wildcard's line, and the cards' order. */

import { LineColour, moves, type NoLimiteCard, type NoLimitePublic, Refusal } from "@inktable/sdk";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { swapWithNext } from "../../arrays";
import { t } from "../../i18n";
import { useGame } from "../../room/context";
import { Coach } from "../../teaching/Coach";
import { Instruction } from "../../teaching/Instruction";
import { Action } from "../../ui/Action";
import { IconButton } from "../../ui/Icon";
import { report } from "../../ui/Notices";
import { Shape } from "../../ui/Symbols";
import { Card } from "./Card";
import { ComingPart } from "./Instructions";
import { seconds, useIsRuleset1, useRole } from "./round";
import { texts } from "./texts";

// Which of a three-by-three grid's cells have a pip, by face.
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8]];
const AS_DEALT = [0, 1, 2];

interface ChoiceProps {
  game: NoLimitePublic;
  prompt: string;
  /** How to choose, if the viewer is the one who must. */
  how: string | false;
  children: ComponentChildren;
}

function Choice({ game, prompt, how, children }: ChoiceProps) {
  const { sideLabel } = useGame();
  return (
    <section class="card stack choice">
      <header>
        <div class="grow">
          <p class={game.allPlay ? "tag gold" : "tag"}>
            {game.allPlay ? texts.allPlay : texts.turnOf(sideLabel(game.turn))}
          </p>
          <h2 aria-live="polite">{prompt}</h2>
        </div>
        {game.colour !== LineColour.UNSPECIFIED && <Die game={game} />}
      </header>
      {how ? <Instruction>{how}</Instruction> : <ComingPart game={game} />}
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
    <Choice
      game={game}
      prompt={mine ? texts.youRoll : texts.rolls(nameOf(game.rollerSeat))}
      how={mine && texts.howToRoll}
    >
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
    <Choice
      game={game}
      prompt={mine ? texts.youChooseLine : texts.choosesLine(nameOf(game.leadSeat))}
      how={mine && texts.howToChooseLine}
    >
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
  const { seat = -1, table, nameOf, play } = useGame();
  const { words, draws } = useRole(game);
  const isRuleset1 = useIsRuleset1();
  const [leads, proposed] = [seat === game.leadSeat, game.proposedOrder.length > 0];
  // The lead drawer's own moves show at once, without waiting for the server.
  const [mine, setMine] = useState<number[]>();
  const logged = [game.arrangedOrder, game.proposedOrder].find((cards) => cards.length > 0) ?? AS_DEALT;
  const order = (leads && mine) || logged;
  const swap = (slot: number) => {
    const swapped = swapWithNext(order, slot);
    setMine(swapped);
    if (!isRuleset1) play(moves.noLimite.arrange(swapped)).catch(reportUnlessLate);
  };
  const toSend = leads && String(order) !== String(game.proposedOrder);
  const toAccept = draws && !leads && proposed && !game.acceptedSeats.includes(seat);
  const waiting = proposed ? texts.drawersAgree : texts.orders(nameOf(game.leadSeat));
  const howToOrder = table.round === 1 ? `${texts.howToOrder} ${texts.othersMustAgree}` : texts.howToOrder;
  return (
    <Choice
      game={game}
      prompt={toSend ? texts.youOrder : toAccept ? texts.agreeOrder : waiting}
      how={toSend ? howToOrder : toAccept && texts.howToAgree(texts.agree)}
    >
      {leads && <Coach step="no-limite.order">{texts.tips.order}</Coach>}
      <ol class="arrangement">
        {order.map((index, slot) => (
          <li key={index}>
            <small>{texts.fallsAt(seconds(game.settings?.fallsMs[slot] ?? 0))}</small>
            <Card card={game.cards[index] as NoLimiteCard} word={words[index]} />
            {leads && (
              <div class="arrows">
                <IconButton
                  icon="up"
                  label={texts.earlier(words[index] ?? "")}
                  disabled={slot === 0}
                  onClick={() => swap(slot - 1)}
                />
                <IconButton
                  icon="up"
                  label={texts.later(words[index] ?? "")}
                  disabled={slot === 2}
                  onClick={() => swap(slot)}
                />
              </div>
            )}
          </li>
        ))}
      </ol>
      {toSend && (
        <Action class="primary big" onAction={() => play(moves.noLimite.order(order))}>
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

/** An arrangement that just missed the timer's start needs no remark. */
function reportUnlessLate(failure: unknown): void {
  if (!(failure instanceof Refusal && failure.reason === "WRONG_PHASE")) report(failure);
}
