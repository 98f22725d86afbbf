import { GameStatus, moves, PauseCause } from "@inktable/sdk";
import { useState } from "preact/hooks";
import { minutes } from "../../format";
import { useTicks } from "../../hooks";
import { shownName, t } from "../../i18n";
import { Action } from "../../ui/Action";
import { Confirm } from "../../ui/Confirm";
import { Dialog } from "../../ui/Dialog";
import { useGame } from "../context";
import { Invite } from "../Invite";
import { finishWaitMs, seatsChangeHands } from "./seats";
import { TakeSeat } from "./TakeSeat";
import { texts } from "./texts";

/** Says why a game stands still, and offers the ways out. */
export function Stopped() {
  const { live, room, table, isHost, isTable, nameOf, play } = useGame();
  useTicks(500);
  const requested = table.pauseCause === PauseCause.REQUESTED;
  const pausedBy = room.tournamentId ? t.pausedByArbiter : table.hostPlayerId ? t.pausedByHost : t.pausedByModerator;
  const away = table.seats.flatMap((seat, number) => (seat.away && !seat.removed ? [nameOf(number)] : []));
  return (
    <section class="card stack stopped">
      <h2>{t.paused}</h2>
      <p role="status">{requested ? pausedBy : away.length > 0 ? t.waitingFor(away) : t.reasons.TOO_FEW_PRESENT}</p>
      {table.status === GameStatus.PAUSED && <p class="muted">{t.endsIn(minutes(live.clock.waitLeftMs))}</p>}
      {isHost && requested && (
        <Action class="primary" onAction={() => play(moves.table.resume())}>
          {t.resume}
        </Action>
      )}
      <TakeSeat />
      {table.pauseCause === PauseCause.TOO_FEW && <GoOn />}
      {table.pauseCause === PauseCause.TOO_FEW && !isTable && <Finish />}
    </section>
  );
}

/** Shows how to get someone for the empty seat. A watcher takes it on their own screen. */
function GoOn() {
  const { room, table, seat, isHost, isTable } = useGame();
  const [open, setOpen] = useState(false);
  const holders = table.seats.flatMap((each) => [each.playerId, ...each.formerPlayerIds]);
  // The table view is a spectator too, and looks like any other. So only those who came to play are named.
  const others = room.members.filter((member) => !holders.includes(member.playerId) && !member.bot && !member.away);
  const watchers = others.filter((member) => !member.spectator).map(shownName);
  const takesNewcomers = !room.settings?.noSpectators;
  if (!seatsChangeHands(room, table) || !(takesNewcomers || watchers.length > 0)) return null;
  const how = (
    <>
      {takesNewcomers && <p>{room.locked ? texts.goOnLocked : texts.goOnHint}</p>}
      {watchers.length > 0 && <p>{texts.goOnWatching(watchers)}</p>}
      {takesNewcomers && <Invite />}
    </>
  );
  if (isTable) return how;
  if (seat === undefined && !isHost) return null;
  return (
    <>
      <button type="button" class="button primary" onClick={() => setOpen(true)}>
        {texts.goOn}
      </button>
      {open && (
        <Dialog title={texts.goOn} onClose={() => setOpen(false)}>
          {how}
        </Dialog>
      )}
    </>
  );
}

function Finish() {
  const { live, room, table, seat, isHost, play } = useGame();
  const waitMs = isHost ? 0 : finishWaitMs(table, seat, live.clock.waitLeftMs);
  const host = room.members.find((member) => member.playerId === room.hostPlayerId);
  if (!table.tableVersion) return null;
  if (waitMs === undefined) return host ? <p class="muted">{texts.hostCanFinish(shownName(host))}</p> : null;
  if (waitMs > 0) return <p class="muted">{texts.finishIn(minutes(waitMs))}</p>;
  return <Confirm label={texts.finish} question={texts.finishAsk} onAction={() => play(moves.table.finish())} />;
}
