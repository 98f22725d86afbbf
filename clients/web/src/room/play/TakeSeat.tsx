import { Action } from "../../ui/Action";
import { useGame } from "../context";
import { seatsChangeHands, seatsOpenTo } from "./seats";
import { texts } from "./texts";

/** Offers a watcher the seats of those who are gone, or their own seat back. */
export function TakeSeat() {
  const { client, live, room, view, table, seat, isTable, nameOf } = useGame();
  const open = seat === undefined && !isTable && seatsChangeHands(room, table) ? seatsOpenTo(table, live.playerId) : [];
  if (open.length === 0) return null;
  const lent = open.find((number) => table.seats[number]?.lenderPlayerId === live.playerId);
  return (
    <div class="take-seat">
      {lent !== undefined && <p role="status">{texts.seatTakenBy(nameOf(lent))}</p>}
      {open.map((number) => (
        <Action
          key={number}
          class="primary"
          onAction={() => client.rooms.takeSeat({ roomId: room.id, gameId: view.gameId, seat: number })}
        >
          {number === lent || table.seats[number]?.playerId === live.playerId
            ? texts.takeSeatBack
            : texts.takeSeatOf(nameOf(number))}
        </Action>
      ))}
    </div>
  );
}
