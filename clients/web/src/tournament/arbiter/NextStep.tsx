import { Attendance, RoundStatus, type TournamentRound, TournamentStatus } from "@inktable/sdk";
import { useRef } from "preact/hooks";
import { minutes } from "../../format";
import { useTicks } from "../../hooks";
import { t } from "../../i18n";
import { Confirm } from "../../ui/Confirm";
import { type ActionKind, isOut, roundName, useTournament } from "../context";
import { FormError, useAttempt } from "../forms";
import { tt } from "../texts";

/** The arbiter's next step. */
export function NextStep() {
  const { poller, tournament, settings, link, manage } = useTournament();
  const { busy, failure, attempt } = useAttempt();
  // A refusal is shown only until the tournament's version changes, after which it may no longer apply.
  const triedVersion = useRef(0);
  const take = (kind: ActionKind) => {
    triedVersion.current = tournament.version;
    attempt(() => manage(kind).then(() => location.assign(link("tables"))));
  };
  const { status, rounds, nextRound, entrants } = tournament;
  const called = rounds.find((round) => round.status === RoundStatus.CALLED);
  const seated = rounds.find((round) => round.status === RoundStatus.SEATED);
  const running = rounds
    .flatMap((round) => round.tables)
    .filter(({ games }) => games.length > 0 && !games.at(-1)?.outcome);
  const present = entrants.filter((entrant) => entrant.attendance === Attendance.CHECKED_IN).length;
  const isCut = settings.cut > 0 && settings.rounds > 0 && nextRound === settings.rounds + 1;
  const step = (label: string, className: string, kind: ActionKind) => (
    <button type="button" class={`button ${className}`} aria-busy={busy} onClick={() => take(kind)}>
      {label}
    </button>
  );
  const headline = () => {
    if (status >= TournamentStatus.FINISHED)
      return status === TournamentStatus.CLOSED ? t.reasons.TOURNAMENT_CLOSED : tt.allPlayed;
    if (called) return tt.isCalled(roundName(called));
    if (!nextRound) return tt.tablesPlaying(running.length);
    if (seated) return tt.isSeated(roundName(seated));
    if (entrants.length === 0) return tt.firstAdd;
    return rounds.length > 0 ? tt.roundOver(nextRound - 1) : tt.handOut;
  };
  return (
    <section class="card stack next-step" aria-label={tt.nextStep}>
      <div class="row">
        <div class="grow">
          <h2 aria-live="polite">{headline()}</h2>
          {nextRound > 0 && settings.checkIn && entrants.length > 0 && (
            <p>{tt.checkedIn(present, entrants.filter((entrant) => !isOut(entrant)).length)}</p>
          )}
          {status === TournamentStatus.OPEN && rounds.length === 0 && poller.arbiter?.pass.role === "organizer" && (
            <p>
              <a href={link("setup")}>{tt.keepOwnLink}</a>
            </p>
          )}
        </div>
        {nextRound > 0 &&
          entrants.length > 0 &&
          step(seated ? tt.seatAgain : isCut ? tt.seatKnockout : tt.seatRound(nextRound), seated ? "" : "primary", {
            case: "seatRound",
            value: nextRound,
          })}
        {nextRound > 0 && seated && step(tt.startTables, "primary", { case: "startRound", value: nextRound })}
        {called && (
          <Confirm
            label={tt.endWait}
            question={tt.endWaitAsk}
            onAction={() => manage({ case: "endWaitRound", value: called.number })}
          />
        )}
      </div>
      {called && <Awaited round={called} />}
      <FormError failure={triedVersion.current === tournament.version ? failure : undefined} />
    </section>
  );
}

export function Awaited({ round }: { round: TournamentRound }) {
  const { poller, tournament } = useTournament();
  useTicks(500);
  const ids = new Set(round.awaitedPlayerIds);
  return (
    <div class="stack">
      <p>{tt.awaited(ids.size, minutes(poller.waitLeftMs))}</p>
      <ul class="row awaited">
        {tournament.entrants.map(
          ({ playerId, name }) =>
            ids.has(playerId) && (
              <li key={playerId} class="tag">
                <bdi>{name}</bdi>
              </li>
            ),
        )}
      </ul>
    </div>
  );
}
