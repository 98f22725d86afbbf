import { GameStatus, moves } from "@inktable/sdk";
import { useEffect, useRef } from "preact/hooks";
import { useGame } from "../room/context";
import { isAloneWithBots, isHeld } from "../room/play/seats";
import { openStep, useOpenStep } from "./tips";

/**
 * Holds the clock while a tip is open, in a game against bots, and releases it when none is.
 *
 * The server ends the hold of a player who goes away, so a closed tab needs no goodbye.
 */
export function useHoldForTips(): void {
  const { table, seat, play } = useGame();
  const applies = isAloneWithBots(table, seat) && table.status === GameStatus.PLAYING && !table.seats[seat ?? 0]?.away;
  const [step, held] = [useOpenStep(), isHeld(table)];
  // Asking once for each tip keeps this page from undoing a release by a move, or by the player's other tab.
  const askedFor = useRef<string | undefined>(undefined);
  useEffect(() => {
    const open = applies ? openStep() : undefined;
    // A refusal means that the game has moved on, and its next view brings this effect back.
    if (applies && held && !open) play(moves.table.release()).catch(() => {});
    else if (open && !held && askedFor.current !== open) play(moves.table.hold()).catch(() => {});
    if (!open || !held) askedFor.current = open;
  }, [applies, step, held]);
}
