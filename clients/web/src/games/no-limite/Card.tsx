import type { NoLimiteCard, NoLimitePrivate, NoLimitePublic } from "@inktable/sdk";
import { t } from "../../i18n";
import { useGame } from "../../room/context";
import { PawnFigure } from "../../ui/Symbols";
import { texts } from "./texts";

/** The viewer's role in this round, and their private state. */
export function useRole(game: NoLimitePublic) {
  const { view, table, seat } = useGame();
  const own = view.private?.game.value as NoLimitePrivate | undefined;
  const team = seat === undefined ? undefined : table.seats[seat]?.side;
  const myDrawer = game.drawerSeats.find((drawer) => table.seats[drawer]?.side === team);
  const draws = seat !== undefined && myDrawer === seat;
  const guesses = seat !== undefined && myDrawer !== undefined && !table.mutedSeats.includes(seat);
  return { own, words: own?.words ?? [], myDrawer, draws, guesses };
}

/** A word card. `word` is passed for a drawer, who knows it before it is public. */
export function Card({ card, word }: { card: NoLimiteCard; word?: string | undefined }) {
  const { table } = useGame();
  const winner = card.wonBy === undefined ? undefined : table.sides[card.wonBy];
  const text = card.word || word;
  const letters = Math.max(1, ...(text ?? "").split(/[ -]/).map((part) => part.length));
  return (
    <div class={`word-card category-${card.category}`} style={{ "--letters": letters }}>
      <header>
        <span>{texts.categories[card.category]}</span>
        <b role="img" aria-label={texts.points(card.points)}>
          {card.points}
        </b>
      </header>
      <p class={text ? "word" : "word unknown"}>{text || "?"}</p>
      {winner && (
        <span class="stamp" role="img" aria-label={texts.wonBy(t.team(t.pawns[winner.pawn]))}>
          <PawnFigure pawn={winner.pawn} />
        </span>
      )}
    </div>
  );
}
