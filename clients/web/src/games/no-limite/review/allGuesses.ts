import { type Event, hideWithheld, type NoLimiteGuess, type NoLimitePublic } from "@inktable/sdk";
import { useState } from "preact/hooks";
import { useGame } from "../../../room/context";

const GUESSES_PER_VIEW = 64;

/**
 * The guesses of the round under review. A view holds only the latest, so while there may be more, `fetchEarlier` gets
 * them from the game's events. The TV has no buttons, and a replay lists every guess among its markers.
 */
export function useAllGuesses(game: NoLimitePublic) {
  const { client, live, view, isTable } = useGame();
  const [fetched, setFetched] = useState<NoLimiteGuess[]>();
  const mayBeMore = !fetched && !isTable && game.guesses.length >= GUESSES_PER_VIEW;
  const fetchEarlier = async () => setFetched(latestRoundsGuesses(await client.events(view.gameId)));
  const all = [...hideWithheld(fetched ?? [], live.withheld), ...game.guesses];
  return {
    guesses: [...new Map(all.map((guess) => [guess.id, guess])).values()].sort((a, b) => a.id - b.id),
    fetchEarlier: mayBeMore ? fetchEarlier : undefined,
  };
}

function latestRoundsGuesses(events: Event[]): NoLimiteGuess[] {
  let found: NoLimiteGuess[] = [];
  for (const { kind } of events) {
    const event = kind.case === "noLimite" ? kind.value.kind : undefined;
    if (event?.case === "timerStarted") found = [];
    if (event?.case === "guessed") found.push(event.value);
    if (event?.case === "revealed") found.push(...event.value.guesses);
  }
  return found;
}
