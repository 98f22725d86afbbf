import { GameStatus } from "@inktable/sdk";
import { useEffect, useRef } from "preact/hooks";
import { notify } from "../../ui/Notices";
import { useGame } from "../context";
import { texts } from "./texts";
import { DEPARTURES } from "./WhyItEnded";

/** Tells the table when a player leaves or goes away, and when a seat changes hands. */
export function useDepartures(): void {
  const { table, seat: own, nameOf, nameById } = useGame();
  const before = useRef(table.seats);
  useEffect(() => {
    const news = table.seats.flatMap((seat, number) => {
      const [was = seat, name] = [before.current[number], nameOf(number)];
      if (was.playerId !== seat.playerId) {
        const from = nameById(was.playerId);
        if (seat.away) return texts.left(from);
        return number === own ? texts.youTookSeat(from) : texts.tookSeat(name, from);
      }
      if (seat.removed && !was.removed) return DEPARTURES[seat.removed]?.(name) ?? [];
      // A pause names those whom it waits for.
      const playsOn = table.status === GameStatus.PLAYING && number !== own;
      return seat.away && !was.away && playsOn ? texts.wentAway(name) : [];
    });
    before.current = table.seats;
    // The results say who left.
    if (news.length > 0 && table.status !== GameStatus.ENDED) notify(news.join(" "));
  }, [table.seats]);
}
