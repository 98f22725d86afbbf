import type { TournamentRound } from "@inktable/sdk";
import { pageOf } from "../../broadcast/turns";
import { minutes } from "../../format";
import { useTicks } from "../../hooks";
import { t } from "../../i18n";
import { Action } from "../../ui/Action";
import { Confirm } from "../../ui/Confirm";
import { isOut, needsCheckIn, useTournament } from "../context";
import { tt } from "../texts";

const MOST_NAMED = 8;
const NAMES_MS = 6000;

function someOf(names: string[]): string {
  return names.length > MOST_NAMED ? `${names.slice(0, MOST_NAMED).join(", ")}…` : t.list(names);
}

/** Those who get no table until they check in. */
export function LeftOut() {
  const { tournament, manage } = useTournament();
  const names = tournament.entrants.filter((each) => needsCheckIn(tournament, each)).map((each) => each.name);
  if (names.length === 0) return null;
  return (
    <div class="row left-out">
      <p class="grow">
        {tt.desk.leftOut(names.length)} <bdi>{someOf(names)}</bdi>
      </p>
      <Confirm
        label={tt.desk.checkInAll}
        question={tt.desk.checkInAllAsk}
        onAction={() => manage({ case: "checkInAll", value: {} })}
      />
    </div>
  );
}

/** A called round at the desk: who is awaited, what ending the wait would do, and the two ways to end it. */
export function Call({ round }: { round: TournamentRound }) {
  const { tournament, hasTeams, nameOf, manage } = useTournament();
  const [awaited, short] = [new Set(round.awaitedPlayerIds), new Set(round.shortTeams)];
  const seated = new Set(round.tables.flatMap((table) => table.competitors));
  const came = tournament.entrants.filter(
    (each) =>
      seated.has(each.competitor) && !awaited.has(each.playerId) && !isOut(each) && !needsCheckIn(tournament, each),
  );
  const warning = round.knockout ? tt.desk.wouldGoOut : tt.desk.wouldForfeit;
  const teams = short.size > 0 ? warning(someOf(round.shortTeams.map(nameOf))) : "";
  const anyWouldPlay = came.some((each) => !short.has(each.competitor));
  const outcome = hasTeams ? `${teams} ${tt.desk.othersPlay}`.trim() : tt.endWaitAsk;
  return (
    <>
      <Awaited round={round} />
      {teams && <p class="note bad">{teams}</p>}
      <div class="row">
        <Action onAction={() => manage({ case: "cancelCallRound", value: round.number })}>{tt.desk.cancelCall}</Action>
        <Confirm
          label={tt.endWait}
          question={anyWouldPlay ? outcome : tt.desk.nobodyWouldPlay}
          onAction={() => manage({ case: "endWaitRound", value: round.number })}
        />
      </div>
    </>
  );
}

/** Those who have yet to answer the call. Where nobody can scroll, `most` are named at a time. */
export function Awaited({ round, most = Infinity }: { round: TournamentRound; most?: number }) {
  const { follower, tournament, hasTeams, nameOf } = useTournament();
  useTicks(500);
  const ids = new Set(round.awaitedPlayerIds);
  // A team's missing player forfeits nothing if enough of the others come.
  const headline = hasTeams ? tt.desk.awaitedInTeams : tt.awaited;
  const all = tournament.entrants.filter((each) => ids.has(each.playerId));
  const { items, page, pages } = pageOf(all, most, Math.floor(Date.now() / NAMES_MS));
  return (
    <div class="stack">
      <p>
        {headline(ids.size, minutes(follower.waitLeftMs))} {pages > 1 && <b>{`${page + 1}/${pages}`}</b>}
      </p>
      <ul class={pages > 1 ? "awaited paged" : "row awaited"}>
        {items.map(({ playerId, name, competitor }) => (
          <li key={playerId} class="tag">
            <bdi>{hasTeams ? `${name} · ${nameOf(competitor)}` : name}</bdi>
          </li>
        ))}
      </ul>
    </div>
  );
}
