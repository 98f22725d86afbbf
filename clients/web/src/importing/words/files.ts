/** The kept lists' files, in IndexedDB. Where that is blocked or full, a list lasts as long as the server has it. */

import type { DeckSummary, ImportChoices } from "@inktable/sdk";
import { type Destination, type KeptList, keptLists, replaceKept } from "./kept";

const STORE = "files";

export interface ListFile {
  bytes: Uint8Array;
  choices: ImportChoices;
}

/** Runs one transaction, and resolves with its request's result, or with nothing if it failed. */
function transact<T>(work: (store: IDBObjectStore) => IDBRequest<T>): Promise<T | undefined> {
  return new Promise<IDBDatabase>((resolve, reject) => {
    const opening = indexedDB.open("inktable-word-lists");
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = reject;
  })
    .then((database) =>
      new Promise<T>((resolve, reject) => {
        const transaction = database.transaction(STORE, "readwrite");
        const request = work(transaction.objectStore(STORE));
        transaction.oncomplete = () => resolve(request.result);
        transaction.onabort = reject;
      }).finally(() => database.close()),
    )
    .catch(() => undefined);
}

function deleteUnlisted(store: IDBObjectStore): IDBRequest<IDBValidKey[]> {
  const keys = store.getAllKeys();
  keys.onsuccess = () => {
    const listed = keptLists().map((list) => list.name);
    for (const key of keys.result) if (!listed.includes(String(key))) store.delete(key);
  };
  return keys;
}

export async function keep(deck: DeckSummary, title: string, file: ListFile, replaces = ""): Promise<void> {
  const { name, game, language, wordCount } = deck;
  replaceKept(replaces, { name, game, language, wordCount, title });
  await transact((store) => {
    store.put(file, name);
    return deleteUnlisted(store);
  });
}

export async function forget(name: string): Promise<void> {
  replaceKept(name);
  await transact(deleteUnlisted);
}

export function targetOf({ roomId, game }: Destination): string | { game: string } {
  return roomId ?? { game };
}

export async function importFile({ bytes, choices }: ListFile, to: Destination): Promise<DeckSummary> {
  return (await to.call((client) => client.importDeck(targetOf(to), bytes, choices))).deck as DeckSummary;
}

/** Resolves with the deck's name, or with nothing if the file is gone. */
export async function importAgain(list: KeptList, to: Destination): Promise<string | undefined> {
  const file = await transact<ListFile | undefined>((store) => store.get(list.name));
  if (!file) return undefined;
  const deck = await importFile(file, to);
  await keep(deck, list.title, file, list.name);
  return deck.name;
}
