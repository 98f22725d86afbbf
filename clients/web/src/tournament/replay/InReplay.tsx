/** A tournament's part in the replay viewer: where a game was played, its rulings, and the calls to the next round. */

import { RoundStatus, type Tournament, TournamentStatus } from "@inktable/sdk";
import { useEffect, useState } from "preact/hooks";
import { minus } from "../../format";
import { t } from "../../i18n";
import { useWakeLock } from "../../phone/awake";
import { tournamentLink } from "../../route";
import { tableName } from "../context";
import { type TournamentFollower, useFollower } from "../follower";
import { useAutoJoin } from "../joining";
import { forfeiter, partsOf } from "../rulings/describe";
import { tt } from "../texts";

/** Follows a tournament. If this browser has an entrant in it, that answers each call and takes them to their table. */
function useFollowing(id: string): TournamentFollower {
  const follower = useFollower(id);
  useAutoJoin(follower);
  useWakeLock(!!follower.myTable && follower.myTable.tournamentStatus < TournamentStatus.FINISHED);
  return follower;
}

/** Answers the calls of a tournament other than the replay's, for as long as there can be any. */
export function AnswerCalls({ id }: { id: string }) {
  const [isOver, setOver] = useState(false);
  return isOver ? null : <Answering id={id} onOver={() => setOver(true)} />;
}

function Answering({ id, onOver }: { id: string; onOver: () => void }) {
  const { entrant, tournament } = useFollowing(id);
  const isOver = !entrant || (!!tournament && tournament.status >= TournamentStatus.FINISHED);
  useEffect(() => void (isOver && onOver()), [isOver]);
  return null;
}

/** It shows nothing to someone who may see the game and not its tournament. */
export function Caption({ id, gameId, hasEnded }: { id: string; gameId: string; hasEnded: boolean }) {
  const { tournament, myTable } = useFollowing(id);
  if (!tournament) return null;
  const at = placeOf(tournament, gameId);
  return (
    <section class="replay-caption" aria-label={tournament.settings?.title}>
      <p>
        <a href={at ? tournamentLink(id, "tables", String(at.round)) : tournamentLink(id)} title={t.backToTournament}>
          <bdi>{tournament.settings?.title}</bdi>
        </a>
        {` · ${at ? tableName(tournament, at) : tt.inReplay.takenBack}`}
      </p>
      {at && <GameRulings tournament={tournament} at={at} gameId={gameId} isOpen={hasEnded} />}
      <div role="status">
        {!!myTable?.table && myTable.roundStatus === RoundStatus.CALLED && (
          <p class="note good">{`${tableName(tournament, myTable)}: ${tt.me.called}`}</p>
        )}
      </div>
    </section>
  );
}

type Place = { round: number; table: number };

function placeOf({ rounds }: Tournament, gameId: string): Place | undefined {
  for (const { number, tables } of rounds) {
    const index = tables.findIndex((table) => table.games.some((game) => game.gameId === gameId));
    if (index >= 0) return { round: number, table: index + 1 };
  }
  return undefined;
}

/** The rulings that bear on the game, and what it counts for with them. They open with the game's own result. */
function GameRulings(props: { tournament: Tournament; at: Place; gameId: string; isOpen: boolean }) {
  const { tournament, at, gameId, isOpen } = props;
  const { competitors = [], games = [], results = [] } = tournament.rounds[at.round - 1]?.tables[at.table - 1] ?? {};
  const rulings = tournament.rulings.filter((ruling) => {
    if (ruling.lifted ? !ruling.lastsAt : ruling.decision?.kind.case === "liftRuling") return false;
    return ruling.gameId ? ruling.gameId === gameId : competitors.includes(forfeiter(ruling));
  });
  if (rulings.length === 0) return null;
  const counted = (games.at(-1)?.gameId === gameId ? results : [])
    .map((result, side) => ({ ...result, name: tournament.competitors[(competitors[side] ?? 0) - 1]?.name }))
    .sort((a, b) => a.place - b.place)
    .map(
      ({ place, name, score, forfeited }) => `${tt.place(place)} ${name} (${forfeited ? tt.forfeit : minus(score)})`,
    );
  return (
    <details class="note" open={isOpen}>
      <summary>{tt.inReplay.ruled}</summary>
      <ul>
        {rulings.map((ruling) => (
          <li key={ruling.number}>
            <b>{`${t.ruling} ${ruling.number}: ${partsOf(tournament, ruling)[1]}`}</b> ·{" "}
            <bdi>{ruling.decision?.reason}</bdi> {ruling.lifted && <span class="tag">{tt.lifted}</span>}
          </li>
        ))}
      </ul>
      {counted.length > 0 && <p>{tt.inReplay.counts(counted.join(", "))}</p>}
    </details>
  );
}
