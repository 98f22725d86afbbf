import { useTicks } from "../hooks";

/** Counts turns of this length by the clock, so that a commentator's page and the stream's move on together. */
export function useTurn(turnMs: number): number {
  useTicks(1000);
  return Math.floor(Date.now() / turnMs);
}

export const PAGE_MS = 15_000;

export interface Paged<T> {
  items: T[];
  /** From 0. */
  page: number;
  pages: number;
}

/** The page of a list that is up at this turn. Pages are filled evenly. */
export function pageOf<T>(all: T[], most: number, turn: number): Paged<T> {
  const pages = Math.max(1, Math.ceil(all.length / most));
  const [page, size] = [((turn % pages) + pages) % pages, Math.ceil(all.length / pages)];
  return { items: all.slice(page * size, (page + 1) * size), page, pages };
}
