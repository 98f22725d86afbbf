/** The reveal's timing. Each pile shows its drawing, then its word, then its cards one by one, then what is left. */

import { GameStatus, type PictomaniaPublic, type PictomaniaReveal } from "@inktable/sdk";
import { useEffect, useState } from "preact/hooks";
import { useGame } from "../../../room/context";

const [DRAWING_MS, WORD_MS, CARD_MS, REST_MS] = [900, 700, 600, 1700];
// The piles get at most this share of the phase, which leaves the rest for the tally.
const PILES_SHARE = 0.7;
const FASTEST_PACE = 0.25;

/** How much of a pile is face up. */
export interface OpenedPile {
  pile: number;
  cards: PictomaniaReveal["cards"];
  showsWord: boolean;
  /** How many of the cards have been turned. */
  turned: number;
  /** The points that the pile's owner loses. It is set once every card has been turned. */
  lost: number | undefined;
}

function openedAt(game: PictomaniaPublic, reveal: PictomaniaReveal, pile: number, beat: number): OpenedPile {
  const cards = reveal.cards.filter((card) => card.pile === pile);
  const kept = game.tokens.slice(cards.filter((card) => card.token > 0).length);
  return {
    pile,
    cards,
    showsWord: beat > 0,
    turned: Math.max(0, Math.min(beat - 1, cards.length)),
    lost: beat > cards.length + 1 ? kept.reduce((sum, value) => sum + value, 0) : undefined,
  };
}

/** Advances by itself until `goTo` is called. `opened` ends in the current pile, which at the tally is undefined. */
export function useStaging(game: PictomaniaPublic, reveal: PictomaniaReveal) {
  const { live, table } = useGame();
  const [{ step, beat, steered }, setPlace] = useState({ step: 0, beat: 0, steered: false });
  const piles = table.canvases.map((canvas) => canvas.penSeat);
  const [pace] = useState(() => {
    const wholeMs = piles.length * (DRAWING_MS + WORD_MS + REST_MS) + reveal.cards.length * CARD_MS;
    if (table.status === GameStatus.ENDED) return 1;
    return Math.max(FASTEST_PACE, Math.min(1, (PILES_SHARE * live.clock.timeLeftMs) / wholeMs));
  });
  const opened = piles
    .slice(0, step + 1)
    .map((pile, index) => openedAt(game, reveal, pile, steered || index < step ? Number.POSITIVE_INFINITY : beat));
  const current = opened[step];
  // `table` shows a game that is held for a tip as being played, but the piles must wait for whoever reads that tip.
  const runs = !steered && !!current && live.table?.status !== GameStatus.PAUSED;
  useEffect(() => {
    if (!runs) return;
    const isDone = current.lost !== undefined;
    const next = isDone ? { step: step + 1, beat: 0 } : { step, beat: beat + 1 };
    const waitMs = isDone ? REST_MS : ([DRAWING_MS, WORD_MS][beat] ?? CARD_MS);
    const timer = setTimeout(() => setPlace((was) => (was.steered ? was : { ...next, steered })), waitMs * pace);
    return () => clearTimeout(timer);
  }, [runs, step, beat]);
  const goTo = (to: number) => setPlace({ step: to, beat: 0, steered: true });
  return { step, count: piles.length, opened, current, goTo };
}
