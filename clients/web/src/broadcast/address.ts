/** A broadcast's options are the words after its id, in any order: `#/broadcast/<id>/bare/table-3/featured`. */

import { broadcastLink } from "../route";

export const PARTS = ["title", "featured", "tables", "standings", "bracket"] as const;
export type Part = (typeof PARTS)[number];

export interface Options {
  /** Empty for all of them. */
  parts: Part[];
  /** The featured table, or 0 for each in turn. */
  table: number;
  /** Without controls, for a stream. */
  isBare: boolean;
  isTransparent: boolean;
}

export function optionsIn(words: string[]): Options {
  return {
    parts: PARTS.filter((part) => words.includes(part)),
    table: Number(words.find((word) => /^table-\d{1,4}$/.test(word))?.slice("table-".length) ?? 0),
    isBare: words.includes("bare"),
    isTransparent: words.includes("transparent"),
  };
}

export function linkWith(id: string, { parts, table, isBare, isTransparent }: Options): string {
  const words = [isBare && "bare", isTransparent && "transparent", table > 0 && `table-${table}`, ...parts];
  return broadcastLink(id, ...words.filter((word) => word !== false));
}
