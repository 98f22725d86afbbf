/** The word lists that this browser has imported, and the menu that offers them. Their files are in `files.ts`. */

import type { Client } from "@inktable/sdk";
import { languageName, t } from "../../i18n";
import { readShared, writeShared } from "../../storage";

const MOST_KEPT = 8;

/** What a menu says of an imported deck. A `DeckSummary` has it all. */
export interface ListSummary {
  name: string;
  game: string;
  language: string;
  wordCount: number;
}

export interface KeptList extends ListSummary {
  /** The file's name, or the first words of pasted text. */
  title: string;
}

/** Where a list is imported: in a room by its host, or else for a game. */
export interface Destination {
  game: string;
  roomId?: string;
  call<T>(work: (client: Client) => Promise<T>): Promise<T>;
}

/** The lists, latest first. */
export function keptLists(): KeptList[] {
  try {
    return JSON.parse(readShared("word-lists")).filter((list: KeptList) => list.name.startsWith("sha256:"));
  } catch {
    return [];
  }
}

/** Takes the list with this name out, and puts another first. */
export function replaceKept(name: string, list?: KeptList): void {
  const others = keptLists().filter((each) => each.name !== name && each.name !== list?.name);
  writeShared("word-lists", JSON.stringify([...(list ? [list] : []), ...others].slice(0, MOST_KEPT)));
}

export function listLabel({ wordCount, language }: ListSummary, title: string): string {
  return `${title} (${t.wordCount(wordCount)}, ${languageName(language)})`;
}

/** A menu's options for a game: this browser's lists, then those of `others` that it lacks, called `title`. */
export function listOptions(game: string, others: ListSummary[] = [], title = ""): [string, string][] {
  const own = keptLists();
  const unknown = others.filter((deck) => !own.some((list) => list.name === deck.name));
  return [...own, ...unknown.map((deck) => ({ ...deck, title }))]
    .filter((list) => list.game === game)
    .map((list) => [list.name, listLabel(list, list.title)]);
}
