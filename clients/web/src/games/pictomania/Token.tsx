import type { PictomaniaPublic } from "@inktable/sdk";

export function Token({ value, bonus }: { value: number; bonus?: boolean }) {
  return <span class={bonus ? "token bonus" : "token"}>{value}</span>;
}

/** The bonus token that a seat took this round, if it has finished. */
export function bonusOf(game: PictomaniaPublic, seat: number): number | undefined {
  return game.tokens[game.finishedSeats.indexOf(seat)];
}
