import { type Tournament, type TournamentRound, TournamentStatus } from "@inktable/sdk";
import { useEffect, useRef, useState } from "preact/hooks";
import { t } from "../i18n";
import { isFinal, summary, useTournament, winnerOf } from "../tournament/context";
import { tt } from "../tournament/texts";
import { IconButton } from "../ui/Icon";
import { linkWith, type Options, PARTS, type Part } from "./address";
import { useAired } from "./aired";
import { Featured } from "./Featured";
import { type OnAir, useOnAir } from "./onAir";
import { Bracket, Standings } from "./Ranking";
import { type TableOnAir, Tables } from "./Tables";
import { texts } from "./texts";
import { PAGE_MS, pageOf, useTurn } from "./turns";

const FEATURED_MS = 30_000;
const GAMES_PER_CALL = 16;
// With the featured table, the next in turn and the probes, these leave room in a call to look for an ending.
const TABLES_IN_STRIP = 4;
const TABLES_IN_GRID = 12;
const PROBED_TABLES = [1, 2, 3];

function gameIdAt(round: TournamentRound | undefined, number: number): string | undefined {
  return round?.tables[number - 1]?.games.at(-1)?.gameId;
}

/**
 * The round whose tables are shown. A round behind, the last one plays on until the new one has something to show,
 * which a few of its games are probed for.
 */
function useRoundOnAir({ rounds, settings }: Tournament, onAir: OnAir): [TournamentRound | undefined, string[]] {
  const reached = useRef("");
  const [latest, before] = [rounds.at(-1), rounds.at(-2)];
  if (!settings?.broadcastBehind || settings.room?.noSpectators || !before?.tables.length) return [latest, []];
  const probes = PROBED_TABLES.flatMap((number) => gameIdAt(latest, number) ?? []);
  reached.current = probes.find((id) => onAir.get(id)) ?? reached.current;
  return probes.includes(reached.current) ? [latest, []] : [before, probes];
}

export function Broadcast({ options }: { options: Options }) {
  const { follower, tournament, settings, link } = useTournament();
  const onAir = useOnAir(follower);
  const [round, probes] = useRoundOnAir(tournament, onAir);
  const aired = useAired(tournament, round, onAir);
  const knockout = aired.tournament.rounds.filter((each) => each.knockout);
  const all: TableOnAir[] = (round?.tables ?? []).map((table, index) => ({
    number: index + 1,
    table,
    game: onAir.get(gameIdAt(round, index + 1)),
  }));
  const asks = (part: Part) => options.parts.length === 0 || options.parts.includes(part);
  const has = {
    featured: asks("featured") && all.length > 0,
    tables: asks("tables") && all.length > (asks("featured") ? 1 : 0),
    standings: asks("standings") && tournament.standings.length > 0,
    bracket: asks("bracket") && knockout.length > 0,
  };

  // A round behind, a table that has finished still has play to show.
  const playing = all.filter(({ table }) => settings.broadcastBehind || !table.games.at(-1)?.outcome);
  const inTurn = playing.length > 0 ? playing : all;
  const turn = useTurn(FEATURED_MS);
  const chosen = all[options.table - 1];
  const featured = has.featured ? (chosen ?? inTurn[turn % inTurn.length]) : undefined;
  const next = featured && !chosen ? inTurn[(turn + 1) % inTurn.length] : undefined;
  const pageTurn = useTurn(PAGE_MS);
  const [ownPage, setOwnPage] = useState<number>();
  const paged = pageOf(has.tables ? all : [], featured ? TABLES_IN_STRIP : TABLES_IN_GRID, ownPage ?? pageTurn);

  const wanted = [featured, ...paged.items, next].map((table) => table && gameIdAt(round, table.number));
  const needed = new Set([...wanted, ...probes, ...aired.unseenGameIds].filter((id) => id !== undefined));
  const gameIds = settings.room?.noSpectators ? [] : [...needed].slice(0, GAMES_PER_CALL);
  useEffect(() => onAir.want(gameIds), [onAir, gameIds.join()]);

  const linkTo = (change: Partial<Options>) => linkWith(tournament.id, { ...options, ...change });
  const hasPlay = has.featured || has.tables;
  const isSide = hasPlay || (has.standings && has.bracket);
  const winner = winnerOf(aired.tournament);
  const isOnAir = aired.tournament.status === TournamentStatus.RUNNING && !settings.room?.noSpectators;
  return (
    <main class={options.isTransparent ? "broadcast transparent" : "broadcast"}>
      {(!options.isBare || asks("title")) && (
        <header>
          {!options.isBare && (
            <IconButton icon="left" label={t.backToTournament} onClick={() => location.assign(link())} />
          )}
          <div class="grow">
            <h1>
              <bdi class="name">{settings.title}</bdi>
              {isOnAir && <span class="tag on-air">{settings.broadcastBehind ? texts.behind : texts.live}</span>}
              {winner && (
                <span class="tag gold">
                  {tt.winner} <bdi>{winner.name}</bdi>
                </span>
              )}
            </h1>
            <p>{follower.isOffline && !options.isBare ? t.reasons.UNAVAILABLE : summary(aired.tournament)}</p>
          </div>
          {!options.isBare && (
            <nav aria-label={tt.sections}>
              {[undefined, ...PARTS.filter((part) => part !== "title")].map((part) => {
                const isCurrent = options.parts.join() === (part ?? "");
                if (part === "bracket" && knockout.length === 0) return null;
                return (
                  <a key={part} href={linkTo({ parts: part ? [part] : [] })} aria-current={isCurrent && "page"}>
                    {texts.parts[part ?? "all"]}
                  </a>
                );
              })}
            </nav>
          )}
        </header>
      )}
      <div class="parts">
        {hasPlay && (
          <div class="play-parts">
            {featured && (
              <Featured table={featured} name={round && isFinal(round) ? tt.final : tt.table(featured.number)}>
                {!options.isBare && all.length > 1 && (
                  <select
                    aria-label={texts.parts.featured}
                    value={chosen?.number ?? 0}
                    onChange={(event) => location.replace(linkTo({ table: Number(event.currentTarget.value) }))}
                  >
                    <option value={0}>{texts.inTurn}</option>
                    {all.map(({ number }) => (
                      <option key={number} value={number}>
                        {tt.table(number)}
                      </option>
                    ))}
                  </select>
                )}
              </Featured>
            )}
            {has.tables && (
              <Tables
                tables={paged.items}
                featured={featured?.number ?? 0}
                linkTo={options.isBare ? undefined : (table) => linkTo({ table, parts: featured ? options.parts : [] })}
              >
                {paged.pages > 1 && !options.isBare && (
                  <div class="pager">
                    <IconButton icon="left" label={texts.previous} onClick={() => setOwnPage(paged.page - 1)} />
                    <b>{`${paged.page + 1}/${paged.pages}`}</b>
                    <IconButton icon="right" label={t.next} onClick={() => setOwnPage(paged.page + 1)} />
                  </div>
                )}
              </Tables>
            )}
          </div>
        )}
        {(has.standings || has.bracket) && (
          <div class={hasPlay ? "side-parts narrow" : "side-parts"}>
            {has.standings && <Standings aired={aired} rows={hasPlay && has.bracket ? 8 : isSide ? 16 : 32} />}
            {has.bracket && <Bracket tournament={aired.tournament} rounds={knockout} isSmall={hasPlay} />}
          </div>
        )}
        {!Object.values(has).includes(true) && !options.isBare && <p class="off-air card">{tt.noRounds}</p>}
      </div>
    </main>
  );
}
