/** What the table's rules allow, worked out here only to decide what to offer. The server has the last word. */

import { GameStatus, PauseCause, type Room, type Table } from "@inktable/sdk";

// As in the server's `protocol/limits.py`.
const PLAYER_FINISH_AFTER_MS = 30_000;

export function isHeld(table: Table | undefined): boolean {
  return table?.pauseCause === PauseCause.HELD;
}

/** The status that screens go by. A game whose clock is held for a tip looks as if it were being played. */
export function shownStatus(table: Table | undefined): GameStatus | undefined {
  return isHeld(table) ? GameStatus.PLAYING : table?.status;
}

export function isAloneWithBots(table: Table, seat: number | undefined): boolean {
  const others = table.seats.filter((each, number) => number !== seat && !each.removed);
  return seat !== undefined && others.every((each) => each.bot);
}

export function seatsChangeHands(room: Room, table: Table): boolean {
  return table.casual && !room.fixedSeats && table.status !== GameStatus.ENDED;
}

/** The seats that a watcher may take. One who has had a seat in this game may take only that one. */
export function seatsOpenTo(table: Table, playerId: string): number[] {
  const own = table.seats.findIndex((seat) => [seat.playerId, ...seat.formerPlayerIds].includes(playerId));
  return table.seats.flatMap((seat, number) => {
    const isOpen = seat.removed || (seat.away && seat.playerId !== playerId) || seat.lenderPlayerId === playerId;
    return isOpen && (own < 0 || own === number) ? [number] : [];
  });
}

/** How long until a player who is not the host may finish the game by the score, or undefined if they may not. */
export function finishWaitMs(table: Table, seat: number | undefined, waitLeftMs: number): number | undefined {
  if (seat === undefined || !table.casual || table.pauseCause !== PauseCause.TOO_FEW) return undefined;
  const away = table.seats.filter((each) => each.away && !each.removed);
  if (table.hostPlayerId && !away.some((each) => each.playerId === table.hostPlayerId)) return undefined;
  if (table.rated && away.some((each) => each.side === table.seats[seat]?.side)) return undefined;
  const waitMs = Math.max(0, waitLeftMs - (table.settings?.pauseLimitMs ?? 0) + PLAYER_FINISH_AFTER_MS);
  return waitMs < waitLeftMs ? waitMs : undefined;
}
