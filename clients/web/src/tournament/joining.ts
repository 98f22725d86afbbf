import { useEffect } from "preact/hooks";
import { tournamentLink } from "../route";
import { playCue } from "../sound";
import type { TournamentFollower } from "./follower";

/** The seats to which this page has taken an entrant, each as a player's id and a room's. */
const entered = new Set<string>();

/** Takes the entrant into each of their games, once, so that they can step out and look at the standings or a replay. */
export function useAutoJoin({ id, myTable }: TournamentFollower, isOn = true): void {
  const roomId = myTable?.roomId;
  const seat = `${myTable?.entrant?.playerId} ${roomId}`;
  useEffect(() => {
    if (!roomId || !isOn || entered.has(seat)) return;
    entered.add(seat);
    playCue("begin");
    location.assign(tournamentLink(id, "play", roomId));
  }, [id, seat, isOn]);
}
