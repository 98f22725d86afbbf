import { Outcome, RoundStatus, type TableGame, type TournamentRound, type TournamentTable } from "@inktable/sdk";
import { type ComponentChildren, Fragment } from "preact";
import { useState } from "preact/hooks";
import { minus } from "../format";
import { t } from "../i18n";
import { IconButton } from "../ui/Icon";
import { MoveDialog } from "./arbiter/MoveDialog";
import { RulingDialog } from "./arbiter/RulingDialog";
import { addsPoints, isOut, roundName, undoableRound, useTournament } from "./context";
import { points } from "./Standings";
import { tt } from "./texts";

export function Rounds({ detail }: { detail: string }) {
  const { tournament, mayManage, link } = useTournament();
  const [moved, setMoved] = useState(0);
  const [ruled, setRuled] = useState<{ round: number; table: number }>();
  const [takingBack, setTakingBack] = useState(false);
  const { rounds } = tournament;
  const round = rounds[Number(detail) - 1] ?? rounds.at(-1);
  if (!round) return <p class="card">{tt.noRounds}</p>;
  const onMove = mayManage && round.status === RoundStatus.SEATED ? setMoved : undefined;
  return (
    <>
      <nav class="row round-links" aria-label={tt.rounds}>
        {rounds.map((each) => (
          <a
            key={each.number}
            class={each === round ? "button primary" : "button"}
            href={link("tables", String(each.number))}
            aria-current={each === round ? "page" : undefined}
          >
            {roundName(each)}
          </a>
        ))}
        <span>{tt.roundStatuses[round.status]}</span>
        {mayManage && round === undoableRound(tournament) && (
          <button type="button" class="button" onClick={() => setTakingBack(true)}>
            {tt.kinds.replayRound[0]}
          </button>
        )}
      </nav>
      <div class="tables">
        {round.tables.map((table, index) => (
          <TableCard key={index} round={round} number={index + 1} onMove={onMove}>
            <TableLinks table={table} />
            {mayManage && table.games.length > 0 && (
              <button type="button" class="button" onClick={() => setRuled({ round: round.number, table: index + 1 })}>
                {t.ruling}
              </button>
            )}
          </TableCard>
        ))}
        <Unseated round={round} onMove={onMove} />
      </div>
      {onMove && moved > 0 && <MoveDialog round={round} competitor={moved} onClose={() => setMoved(0)} />}
      {takingBack && <RulingDialog takesBack onClose={() => setTakingBack(false)} />}
      {ruled && <RulingDialog at={ruled} onClose={() => setRuled(undefined)} />}
    </>
  );
}

type OnMove = ((competitor: number) => void) | undefined;

interface CardProps {
  round: TournamentRound;
  number: number;
  onMove?: OnMove;
  children?: ComponentChildren;
}

export function TableCard({ round, number, onMove, children }: CardProps) {
  const { competitors, games, results } = round.tables[number - 1] as TournamentTable;
  const game = games.at(-1);
  const showsPoints = addsPoints(useTournament().tournament, round);
  const rows = competitors.map((competitor, side) => ({ competitor, side, result: results[side] }));
  rows.sort((a, b) => (a.result?.place ?? 0) - (b.result?.place ?? 0));
  const unscored = game?.outcome === Outcome.ABANDONED ? tt.abandoned : tt.void;
  const state = game && results.length === 0 && (game.outcome ? unscored : t.playing);
  return (
    <section class="card stack table-card" aria-label={tt.table(number)}>
      <h2>
        {tt.table(number)} {state && <span class={game.outcome ? "tag" : "tag good"}>{state}</span>}
      </h2>
      <ol class="people">
        {rows.map(({ competitor, side, result }) => (
          <Competitor
            key={competitor}
            number={competitor}
            lineup={game?.lineups[side]?.playerIds}
            onMove={onMove}
            place={result?.place}
          >
            {result?.forfeited && <span class="tag">{tt.forfeit}</span>}
            {result && <b class="table-score">{minus(result.score)}</b>}
            {result && showsPoints && <small>{tt.inPoints(points(result.points))}</small>}
          </Competitor>
        ))}
      </ol>
      {game && children && <div class="row">{children}</div>}
    </section>
  );
}

function TableLinks({ table }: { table: TournamentTable }) {
  const { follower, tournament, settings, link, replay } = useTournament();
  const { myTable, arbiter } = follower;
  const destination = ({ roomId, roomCode }: TableGame) =>
    roomId === myTable?.roomId && !arbiter
      ? [link("play", roomId), tt.backToTable]
      : [link("watch", roomCode), arbiter ? tt.enter : tt.watch];
  const mayEnter = ({ roomId }: TableGame) => !!arbiter || roomId === myTable?.roomId || !settings.room?.noSpectators;
  // The server keeps a running game's secrets from an arbiter who has the name of one of its players.
  const namesake = arbiter && tournament.entrants.find((entrant) => entrant.name === arbiter.pass.name);
  const isPlaying = ({ lineups }: TableGame) =>
    lineups.some(({ playerIds }) => [namesake, myTable?.entrant].some((me) => me && playerIds.includes(me.playerId)));
  return table.games.map((game, index) => {
    const [href, label] = destination(game);
    const isOpen = !game.outcome && !!game.roomCode;
    return (
      <Fragment key={game.gameId}>
        {isOpen && mayEnter(game) && (
          <a class="button" href={href}>
            {label}
          </a>
        )}
        {(!!game.outcome || (isOpen && !!arbiter && !isPlaying(game))) && (
          <a class="button" href={replay(game.gameId)}>
            {index < table.games.length - 1 ? tt.earlierGame(index + 1) : isOpen ? tt.replaySoFar : tt.replay}
          </a>
        )}
      </Fragment>
    );
  });
}

export function Unseated({ round, onMove }: { round: TournamentRound; onMove?: OnMove }) {
  const group = (title: string, competitors: number[], onMove: OnMove) =>
    competitors.length > 0 && (
      <section class="card stack table-card unseated">
        <h2>{title}</h2>
        <ul class="people">
          {competitors.map((competitor) => (
            <Competitor key={competitor} number={competitor} came={round.strandedPlayerIds} onMove={onMove} />
          ))}
        </ul>
      </section>
    );
  return (
    <>
      {group(tt.byes, round.byes, onMove)}
      {group(round.strandedPlayerIds.length ? tt.desk.tooFewCame : tt.noShows, round.noShows, undefined)}
    </>
  );
}

interface CompetitorProps {
  number: number;
  place?: number | undefined;
  /** Who played, once there is a game. */
  lineup?: string[] | undefined;
  /** Who answered the call, though their team forfeited. */
  came?: string[];
  onMove: OnMove;
  children?: ComponentChildren;
}

function Competitor({ number, place, lineup, came, onMove, children }: CompetitorProps) {
  const { tournament, mine, nameOf } = useTournament();
  const name = nameOf(number);
  const players = tournament.entrants
    .filter((entrant) =>
      lineup ? lineup.includes(entrant.playerId) : entrant.competitor === number && !isOut(entrant),
    )
    .map(({ playerId, name }) => (came?.includes(playerId) ? tt.desk.came(name) : name))
    .join(", ");
  return (
    <li>
      {place && <b class="place">{place}</b>}
      <span class="grow">
        <bdi class="name">{name}</bdi>
        {number === mine && <span class="tag gold">{t.you}</span>}
        {players && players !== name && (
          <small>
            <bdi>{players}</bdi>
          </small>
        )}
      </span>
      {children}
      {onMove && <IconButton icon="swap" label={tt.move(name)} onClick={() => onMove(number)} />}
    </li>
  );
}
