import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Ending } from "./useEnding";

export const EndingContext = createContext<Ending | undefined>(undefined);

/** The viewer's place in the game's ending. Use it only inside a room's screen. */
export function useOwnEnding(): Ending {
  return useContext(EndingContext) as Ending;
}
