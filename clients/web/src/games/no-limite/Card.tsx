import type { NoLimiteCard } from "@inktable/sdk";
import { useGame } from "../../room/context";
import { PawnFigure } from "../../ui/Symbols";
import { texts } from "./texts";

// Upper bounds of the widths of the cards' letters, in ems.
const WIDTHS: [RegExp, number][] = [
  [/[ilj'’.]/, 0.34],
  [/[frt-]/, 0.46],
  [/[a-kn-vx-zß-ÿ\d]/, 0.63],
  [/[A-LN-VX-Zmw]/, 0.92],
];
const WIDEST_LETTER_EMS = 1.15;
// A longer phrase takes more lines instead of getting smaller.
const WIDEST_PHRASE_EMS = 9;
// A card keeps room for its header, however short its word is.
const NARROWEST_CARD_EMS = 5.5;

/** The width, in ems, that keeps a text's words whole and most phrases to two lines. A hyphen may end a line. */
function emsOf(text: string): number {
  const widthOf = (letter: string) => WIDTHS.find(([letters]) => letters.test(letter))?.[1] ?? WIDEST_LETTER_EMS;
  const sum = (widths: number[]) => widths.reduce((total, width) => total + width, 0);
  const words = text
    .replaceAll("-", "- ")
    .split(" ")
    .map((word) => sum([...word].map(widthOf)));
  return Math.max(1, ...words, Math.min(WIDEST_PHRASE_EMS, sum(words) * 0.65));
}

/** The style of a row of cards, in which a long word takes room from short ones. */
export function columnsFor(words: string[]) {
  return { "--widths": words.map((word) => `${Math.max(NARROWEST_CARD_EMS, emsOf(word)).toFixed(1)}fr`).join(" ") };
}

/** A word card. `word` is passed for a drawer, who knows it before it is public. */
export function Card({ card, word }: { card: NoLimiteCard; word?: string | undefined }) {
  const { table, sideLabel } = useGame();
  const winner = card.wonBy === undefined ? undefined : table.sides[card.wonBy];
  const text = card.word || word;
  const category = card.wordCategory ?? card.category;
  return (
    <div class={`word-card category-${category}`} style={{ "--ems": emsOf(text ?? "") }}>
      <header>
        <span>{texts.categories[category]}</span>
        <b role="img" aria-label={texts.points(card.points)}>
          {`+${card.points}`}
        </b>
      </header>
      <p class={text ? "word" : "word unknown"}>{text || "?"}</p>
      {winner && (
        <span class="stamp" role="img" aria-label={texts.wonBy(sideLabel(card.wonBy ?? 0))}>
          <PawnFigure pawn={winner.pawn} />
        </span>
      )}
    </div>
  );
}
