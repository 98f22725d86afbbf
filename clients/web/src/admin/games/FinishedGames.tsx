import { type FinishedGame, Outcome } from "@inktable/sdk";
import { ALL_GAMES, GAMES } from "../../games";
import { t } from "../../i18n";
import { Select } from "../../ui/Form";
import { REFRESH_MS } from "../loading";
import { type Column, List } from "../parts/List";
import { gameTitle, PlayerLinks, Tag, Time } from "../parts/values";
import { filteredLink } from "../route";
import { api } from "../session";
import { texts } from "../texts";
import { GameId, GameKind } from "./labels";

const words = texts.games;

const COLUMNS: Column<FinishedGame>[] = [
  [texts.id, ({ scoreboard, metadata }) => <GameId id={scoreboard?.gameId ?? ""} metadata={metadata} />],
  [t.game, ({ scoreboard }) => <GameKind game={scoreboard?.game ?? ""} practice={scoreboard?.practice} />],
  [texts.players.ended, ({ scoreboard }) => <Time ms={scoreboard?.endedAtMs ?? 0n} />],
  [t.players, ({ players }) => <PlayerLinks players={players} />],
  [words.wonBy, (game) => <Result game={game} />],
];

function Result({ game: { scoreboard, players, revision, expired } }: { game: FinishedGame }) {
  const ending = scoreboard?.ending;
  const winners = players.filter((_, seat) => ending?.winnerSeats.includes(seat));
  return (
    <span class="row">
      {winners.length > 0 && <PlayerLinks players={winners} />}
      {ending?.outcome === Outcome.ABANDONED && <Tag>{texts.players.abandoned}</Tag>}
      {revision > 0 && <Tag tone="warning">{ending?.standings.length ? words.amended : texts.players.voided}</Tag>}
      {expired && <Tag>{words.expired}</Tag>}
    </span>
  );
}

/** The local midnight that is some days after the start of a date, or 0 for no date. */
function midnightMs(date: string, daysLater = 0): bigint {
  const midnight = new Date(`${date}T00:00`);
  const ms = midnight.setDate(midnight.getDate() + daysLater);
  return date && !Number.isNaN(ms) ? BigInt(Math.max(1, ms)) : 0n;
}

export function FinishedGames({ filters }: { filters: URLSearchParams }) {
  const filter = (name: string) => filters.get(name) ?? "";
  const [player, user] = [filter("player"), filter("user")];
  const request = {
    game: filter("game"),
    sinceMs: midnightMs(filter("since")),
    untilMs: midnightMs(filter("until"), 1),
    ...(player && { who: { case: "playerId" as const, value: player } }),
    ...(user && { who: { case: "userId" as const, value: user } }),
  };
  // Typing a date changes it several times, and none of those is a step to go back to.
  const apply = (changed: Record<string, string>) =>
    location.replace(filteredLink("games", { ...Object.fromEntries(filters), ...changed }));
  const dateField = (name: string, label: string) => (
    <label class="field">
      <span>{label}</span>
      <input type="date" value={filter(name)} onChange={(event) => apply({ [name]: event.currentTarget.value })} />
    </label>
  );
  const idField = (name: string, label: string) => (
    <label class="field">
      <span>{label}</span>
      <input
        spellcheck={false}
        value={filter(name)}
        onChange={(event) => apply({ player: "", user: "", [name]: event.currentTarget.value.trim() })}
      />
    </label>
  );
  const names = ALL_GAMES.map((each) => GAMES[each].name);
  return (
    <>
      <div class="filters">
        <Select
          label={t.game}
          value={request.game}
          options={[["", texts.audit.anyScope], ...names.map((name): [string, string] => [name, gameTitle(name)])]}
          onChange={(game) => apply({ game })}
        />
        {dateField("since", words.since)}
        {dateField("until", words.until)}
        {idField("player", words.playerId)}
        {idField("user", words.userId)}
        {[...filters.keys()].length > 1 && (
          <a class="button" href={filteredLink("games", { finished: "1" })}>
            {texts.audit.clear}
          </a>
        )}
      </div>
      <List
        key={filters.toString()}
        label={words.finished}
        fetchPage={(page) => api.platform.listFinishedGames({ ...page, ...request })}
        rowsOf={(answer) => answer.games}
        keyOf={(game) => game.scoreboard?.gameId ?? ""}
        columns={COLUMNS}
        empty={words.noneFinished}
        refreshMs={REFRESH_MS.list}
      />
    </>
  );
}
