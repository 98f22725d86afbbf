import type { Member, Room } from "@inktable/sdk";

/** How the next game stands if those who are away are left out, and those who wait take their seats. */
export interface Lineup {
  /** How many more players it needs. */
  missing: number;
  /** Those who have a seat and are away. */
  away: Member[];
  /** Those who are present and would get no seat. */
  leftOver: Member[];
  /** The seats that nobody has, whether present or away. */
  freeSeats: number;
}

export function lineupOf(room: Room): Lineup {
  // A server that is being upgraded may not say what the game needs. It still refuses a start that is wrong.
  const { minPlayers = 0, maxPlayers = Number.POSITIVE_INFINITY } = room.nextGame ?? {};
  const players = room.members.filter((member) => !member.spectator);
  const inLine = players.filter((member) => !member.away).sort((a, b) => Number(a.waiting) - Number(b.waiting));
  return {
    missing: Math.max(0, minPlayers - inLine.length),
    away: players.filter((member) => member.away && !member.waiting),
    leftOver: inLine.slice(maxPlayers),
    freeSeats: Math.max(0, maxPlayers - players.length),
  };
}
