import type { moves } from "@inktable/sdk";
import { t } from "../../i18n";
import { Action } from "../../ui/Action";
import { useGame } from "../context";

/** The "Ready" button. Once it is pressed, it gives way to the names of those who are not ready. */
export function Ready({ readySeats, move }: { readySeats: number[]; move: moves.Move }) {
  const { table, seat, nameOf, play } = useGame();
  if (seat !== undefined && !readySeats.includes(seat)) {
    return (
      <Action class="primary big" onAction={() => play(move)}>
        {t.ready}
      </Action>
    );
  }
  const awaited = table.seats.flatMap((each, number) =>
    each.away || each.removed || readySeats.includes(number) ? [] : [nameOf(number)],
  );
  return <p class="pill">{t.waitingFor(awaited)}</p>;
}
