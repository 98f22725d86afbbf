import { Attendance, type Entrant, type MyTable, RoundStatus, TournamentStatus } from "@inktable/sdk";
import { t } from "../i18n";
import { Action } from "../ui/Action";
import { Confirm } from "../ui/Confirm";
import { hasStarted, isOut, needsCheckIn, roundName, useTournament } from "./context";
import { Forfeits, takenOutBy } from "./rulings/Forfeits";
import { tt } from "./texts";

/** Where the entrant should be, and what they should do. */
export function MyPlace() {
  const event = useTournament();
  const { follower, tournament, hasTeams, mine, link, nameOf } = event;
  const { myTable, entrant: holder } = follower;
  if (!myTable?.entrant || !holder) return null;
  const { entrant, roomId, tournamentStatus } = myTable;
  const mustCheckIn = tournamentStatus < TournamentStatus.FINISHED && !roomId && needsCheckIn(tournament, entrant);
  const [headline, detail] = situation(event, myTable, entrant, mustCheckIn);
  return (
    <section class="card stack my-place" aria-label={tt.yourPlace}>
      <div class="row">
        <bdi class="name grow">{hasTeams && mine ? `${entrant.name} · ${nameOf(mine)}` : entrant.name}</bdi>
        {!entrant.platformUser && (
          <Confirm label={t.notYou} question={tt.forgetAsk} onAction={async () => follower.forget(holder.pass)} />
        )}
      </div>
      <div class="stack" role="status">
        <h2>{headline}</h2>
        {detail && <p>{detail}</p>}
        <Forfeits />
      </div>
      {mustCheckIn && (
        <Action class="primary big" onAction={() => follower.attend()}>
          {tt.imHere}
        </Action>
      )}
      {roomId && (
        <a class="button primary big" href={link("play", roomId)}>
          {tt.backToTable}
        </a>
      )}
    </section>
  );
}

function situation(
  { follower, tournament, mine, nameOf }: ReturnType<typeof useTournament>,
  myTable: MyTable,
  entrant: Entrant,
  mustCheckIn: boolean,
): [string, string?] {
  const { me } = tt;
  const round = tournament.rounds[myTable.round - 1];
  const standing = tournament.standings.find((each) => each.competitor === mine);
  const ranked = tournament.standings.filter((each) => each.rank > 0).length;
  const seat = round && `${roundName(round)} · ${tt.table(myTable.table)}`;
  const isTakenOut = !!myTable.roomId && !!takenOutBy(tournament, mine, myTable.roomId);
  if ((myTable.roomId && !isTakenOut) || myTable.opening) return [seat ?? "", me.playing];
  if (isOut(entrant)) return entrant.attendance === Attendance.REPLACED ? [me.replaced] : [me.withdrawn, me.askArbiter];
  if (standing?.rank === 0) return [me.disqualified];
  if (isTakenOut) return [me.forfeited, me.keepOpen];
  if (myTable.tournamentStatus === TournamentStatus.FINISHED && standing?.rank === 1) return [me.won];
  if (myTable.tournamentStatus >= TournamentStatus.FINISHED)
    return [standing ? me.finished(standing.rank, ranked) : tt.allPlayed];
  if (mustCheckIn) return [entrant.attendance === Attendance.ABSENT ? me.missed : me.checkIn, me.checkInHint];
  if (follower.hasLeft) return [me.left, me.keepOpen];
  if (!round) return [me.registered, me.keepOpen];
  if (round.strandedPlayerIds.includes(entrant.playerId))
    return [tt.desk.stranded, round.knockout ? me.mayWatch : tt.desk.strandedHint];
  if (round.knockout && round.noShows.includes(mine)) return [me.missed, `${me.knockedOut}. ${me.mayWatch}`];
  if (myTable.bye) return [me.bye(roundName(round)), `${me.byeHint} ${me.keepOpen}`];
  if (round.knockout && !myTable.table)
    return hasStarted(round) ? [me.knockedOut, me.mayWatch] : [me.noSeatYet(roundName(round)), me.mayChange];
  if (myTable.table && (myTable.roundStatus === RoundStatus.SEATED || myTable.roundStatus === RoundStatus.CALLED)) {
    const others = round.tables[myTable.table - 1]?.competitors.filter((each) => each !== mine) ?? [];
    const called = round.shortTeams.includes(mine) ? tt.desk.teamIsShort : me.called;
    const next = myTable.roundStatus === RoundStatus.CALLED ? called : me.keepOpen;
    return [seat ?? "", `${me.against(t.list(others.map(nameOf)))} ${next}`];
  }
  return [standing?.games ? me.standing(standing.rank, ranked) : me.notThisRound, me.keepOpen];
}
