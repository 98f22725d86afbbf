import type { DeckSummary } from "@inktable/sdk";
import { useEffect, useState } from "preact/hooks";
import { report } from "../../ui/Notices";
import { useRoom } from "../context";

/** The server's decks. They are fetched only once they are `needed`. */
export function useDecks(needed = true): DeckSummary[] {
  const { client } = useRoom();
  const [decks, setDecks] = useState<DeckSummary[]>([]);
  useEffect(() => {
    if (needed) client.rooms.listDecks().then((page) => setDecks(page.decks), report);
  }, [client, needed]);
  return decks;
}
