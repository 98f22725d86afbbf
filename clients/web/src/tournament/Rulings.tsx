import type { TournamentRuling } from "@inktable/sdk";
import { useState } from "preact/hooks";
import { language, t } from "../i18n";
import { RulingDialog } from "./arbiter/RulingDialog";
import { useTournament } from "./context";
import { describe, whatLasts } from "./rulings/describe";
import { LiftDialog } from "./rulings/LiftDialog";
import { tt } from "./texts";

const IRREVERSIBLE = ["replayGame", "replayRound", "liftRuling"];
const when = new Intl.DateTimeFormat(language, { dateStyle: "medium", timeStyle: "short" });

export function Rulings() {
  const { follower, tournament, mayManage, replay } = useTournament();
  const [ruling, setRuling] = useState(false);
  const [lifted, setLifted] = useState(0);
  const authorOf = (id: string) => tournament.arbiters.find((arbiter) => arbiter.playerId === id)?.name;
  const games = tournament.rounds.flatMap((round) => round.tables.flatMap((table) => table.games));
  const running = new Set(games.filter((game) => !game.outcome).map((game) => game.gameId));
  const canLift = ({ lifted, decision }: TournamentRuling) =>
    mayManage && !lifted && !IRREVERSIBLE.includes(decision?.kind.case ?? "");
  return (
    <section class="card stack">
      {mayManage && tournament.competitors.length > 0 && (
        <div class="row">
          <button type="button" class="button primary" onClick={() => setRuling(true)}>
            {t.makeRuling}
          </button>
        </div>
      )}
      {tournament.rulings.length === 0 && <p>{tt.noRulings}</p>}
      <ol class="rulings">
        {[...tournament.rulings].reverse().map((each) => (
          <li key={each.number} class="row">
            <div class="grow">
              <h2>
                {each.number}. {describe(tournament, each)} {each.lifted && <span class="tag">{tt.lifted}</span>}
              </h2>
              <p>
                <bdi>{each.decision?.reason}</bdi>
              </p>
              {each.lifted && each.lastsAt && <p class="note">{whatLasts(tournament, each)}</p>}
              <small>
                <bdi>{authorOf(each.authorPlayerId)}</bdi> · {when.format(Number(each.atMs))}
              </small>
            </div>
            {each.gameId && (follower.arbiter || !running.has(each.gameId)) && (
              <a class="button" href={replay(each.gameId)}>
                {tt.replay}
              </a>
            )}
            {canLift(each) && (
              <button type="button" class="button" onClick={() => setLifted(each.number)}>
                {tt.lift}
              </button>
            )}
          </li>
        ))}
      </ol>
      {ruling && <RulingDialog onClose={() => setRuling(false)} />}
      {lifted > 0 && <LiftDialog number={lifted} onClose={() => setLifted(0)} />}
    </section>
  );
}
