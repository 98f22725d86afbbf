import { Attendance, RoundStatus, TournamentStatus } from "@inktable/sdk";
import { useRef } from "preact/hooks";
import { minutes } from "../../format";
import { t } from "../../i18n";
import { Confirm } from "../../ui/Confirm";
import { type ActionKind, isOut, roundName, useTournament } from "../context";
import { FormError, useAttempt } from "../forms";
import { tt } from "../texts";
import { Call, LeftOut } from "./Call";

/** The arbiter's next step. */
export function NextStep() {
  const { follower, tournament, settings, link, manage } = useTournament();
  const { busy, failure, attempt } = useAttempt();
  // A refusal is shown only until the tournament's version changes, after which it may no longer apply.
  const triedVersion = useRef(0);
  const take = (kind: ActionKind) => manage(kind).then(() => location.assign(link("tables")));
  const seat = () => take({ case: "seatRound", value: tournament.nextRound });
  const trySeating = () => {
    triedVersion.current = tournament.version;
    attempt(seat);
  };
  const { status, rounds, nextRound, entrants } = tournament;
  const called = rounds.find((round) => round.status === RoundStatus.CALLED);
  const seated = rounds.find((round) => round.status === RoundStatus.SEATED);
  const running = rounds
    .flatMap((round) => round.tables)
    .filter(({ games }) => games.length > 0 && !games.at(-1)?.outcome);
  const present = entrants.filter((entrant) => entrant.attendance === Attendance.CHECKED_IN).length;
  const isCut = settings.cut > 0 && settings.rounds > 0 && nextRound === settings.rounds + 1;
  const seatNext = tournament.nextIsFinal ? tt.seatFinal : isCut ? tt.seatKnockout : tt.seatRound(nextRound);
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
          {(nextRound > 0 || called) && settings.checkIn && entrants.length > 0 && (
            <p>{tt.checkedIn(present, entrants.filter((entrant) => !isOut(entrant)).length)}</p>
          )}
          {status === TournamentStatus.OPEN && follower.arbiter?.pass.role === "organizer" && (
            <p>
              <a href={link("setup")}>{tt.keepOwnLink}</a>
            </p>
          )}
        </div>
        {nextRound > 0 &&
          entrants.length > 0 &&
          (seated?.hasMoves ? (
            <Confirm label={tt.seatAgain} question={tt.desk.seatAgainAsk} onAction={seat} />
          ) : (
            <button type="button" class={seated ? "button" : "button primary"} aria-busy={busy} onClick={trySeating}>
              {seated ? tt.seatAgain : seatNext}
            </button>
          ))}
      </div>
      {(nextRound > 0 || called) && <LeftOut />}
      {/* It has a row of its own, so that a second tap on "Seat round" cannot land on it. */}
      {nextRound > 0 && seated && (
        <div class="stack start-round">
          <p>{tt.desk.startHint(minutes(settings.room?.table?.noShowMs ?? 0))}</p>
          <Confirm
            class="primary"
            label={tt.startTables}
            question={tt.desk.startAsk(roundName(seated), seated.tables.length)}
            onAction={() => take({ case: "startRound", value: nextRound })}
          />
        </div>
      )}
      {called && <Call round={called} />}
      <FormError failure={triedVersion.current === tournament.version ? failure : undefined} />
    </section>
  );
}
