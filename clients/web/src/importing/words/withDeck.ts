import { Refusal } from "@inktable/sdk";
import { type Destination, keptLists, replaceKept } from "./kept";

/** Calls `use` with a deck's name. A kept list that the server no longer has is imported again, and may be renamed. */
export async function withDeck<T>(name: string, to: Destination, use: (name: string) => Promise<T>): Promise<T> {
  const list = keptLists().find((each) => each.name === name);
  try {
    const result = await use(name);
    if (list) replaceKept(name, list);
    return result;
  } catch (failure) {
    if (!list || !(failure instanceof Refusal) || failure.reason !== "DECK_NOT_FOUND") throw failure;
    const renamed = await (await import("./files")).importAgain(list, to);
    if (!renamed) throw failure;
    return use(renamed);
  }
}
