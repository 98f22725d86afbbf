import { Attendance, type Client, type TournamentRound, type TournamentStanding } from "@inktable/sdk";
import { numberFormat } from "../format";
import { t } from "../i18n";
import { download } from "../share";
import { Action } from "../ui/Action";
import { Icon } from "../ui/Icon";
import { hasStarted, isFinal, isOut, roundName, roundReached, useTournament, winnerOf } from "./context";
import { tt } from "./texts";

const MAX_ROUND_COLUMNS = 10;
const BYTE_ORDER_MARK = "\uFEFF";

export const points = numberFormat(2);
const margin = numberFormat(1, "exceptZero");

/** Announces the winner, once the last round has been played. */
export function Winner() {
  const winner = winnerOf(useTournament().tournament);
  if (!winner) return null;
  return (
    <p class="card tournament-winner" role="status">
      <Icon name="crown" />
      <span>
        {tt.winner} <bdi>{winner.name}</bdi>
      </span>
    </p>
  );
}

export function Standings() {
  const { tournament, settings } = useTournament();
  const played = tournament.rounds.filter(hasStarted);
  const teamless = tournament.entrants.filter((entrant) => !entrant.competitor && !isOut(entrant));
  return (
    <section class="card stack">
      {tournament.entrants.length === 0 && <p>{tt.nobodyYet}</p>}
      {tournament.standings.length > 0 && (
        <StandingsTable standings={tournament.standings} rounds={played.slice(-MAX_ROUND_COLUMNS)} />
      )}
      {teamless.length > 0 && <p>{tt.teamless(teamless.map((entrant) => entrant.name).join(", "))}</p>}
      <small>
        {settings.placementPoints.length > 0 ? tt.setPoints(settings.placementPoints.join(", ")) : tt.usualPoints}{" "}
        {played.some((round) => round.knockout) && tt.knockoutFirst} {tt.tieBreaks}
      </small>
      <div class="row">
        <Downloads />
      </div>
    </section>
  );
}

/** The standings as a table. On a wide screen it also has a column for each of `rounds`. */
export function StandingsTable({ standings, rounds }: { standings: TournamentStanding[]; rounds: TournamentRound[] }) {
  const { tournament, mine, hasTeams } = useTournament();
  const begun = tournament.standings.some((standing) => standing.games > 0);
  const heading = ([short, full]: string[], className = "") => (
    <th scope="col" class={className}>
      <abbr title={full}>{short}</abbr>
    </th>
  );
  return (
    <table class="figures" aria-label={tt.tabs.standings}>
      <thead>
        <tr>
          {heading(tt.columns.rank)}
          <th scope="col" class="who">
            {hasTeams ? tt.team : tt.name}
          </th>
          {rounds.map((round) =>
            heading([isFinal(round) ? tt.final : tt.roundShort(round.number), roundName(round)], "wide-only"),
          )}
          {heading(tt.columns.points)}
          {heading(tt.columns.margin)}
          {heading(tt.columns.strength)}
          {heading(tt.columns.seed, "wide-only")}
        </tr>
      </thead>
      <tbody>
        {standings.map((standing) => {
          const reached = roundReached(tournament, standing);
          return (
            <tr key={standing.competitor} class={standing.competitor === mine ? "mine" : ""}>
              <td class={begun && standing.rank === 1 ? "leader" : ""}>{standing.rank || "–"}</td>
              <th scope="row" class="who">
                <bdi>{standing.name}</bdi> {standing.competitor === mine && <span class="tag gold">{t.you}</span>}{" "}
                {standing.rank === 0 && <span class="tag">{tt.disqualified}</span>}
                {standing.rank > 0 && tournament.competitors[standing.competitor - 1]?.withdrawn && (
                  <span class="tag">{tt.attendances[Attendance.WITHDRAWN]}</span>
                )}
                {standing.rank > 0 && reached && <span class="tag">{roundName(reached)}</span>}
              </th>
              {rounds.map((round) => (
                <td key={round.number} class="wide-only">
                  <RoundResult round={round} standing={standing} />
                </td>
              ))}
              <td>
                <b>{points(standing.points)}</b>
              </td>
              <td>{margin(standing.margin)}</td>
              <td>{points(standing.opponentsStrength)}</td>
              <td class="wide-only">{standing.seed}</td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}

function RoundResult({ round, standing }: { round: TournamentRound; standing: TournamentStanding }) {
  const { replay } = useTournament();
  const { competitor, name } = standing;
  if (round.byes.includes(competitor)) return <small>{tt.bye}</small>;
  if (round.noShows.includes(competitor)) return <small>{tt.noShow}</small>;
  const table = round.tables.find((each) => each.competitors.includes(competitor));
  const [result, game] = [table?.results[table.competitors.indexOf(competitor)], table?.games.at(-1)];
  if (!result || !game) return null;
  const isShared = table?.results.some((other) => other !== result && other.place === result.place);
  const place = result.forfeited ? tt.forfeit : `${isShared ? "=" : ""}${tt.place(result.place)}`;
  return (
    <a href={replay(game.gameId)} title={`${tt.replay}: ${name}, ${roundName(round)}`}>
      {place}
    </a>
  );
}

function Downloads() {
  const { follower, tournament, settings } = useTournament();
  const tournamentId = tournament.id;
  const standings = async (client: Client, format: string) =>
    (await client.tournaments.exportStandings({ tournamentId, format })).text;
  // Decoding the response drops the byte order mark, and without one Excel misreads accents.
  const csv = async (client: Client) => [
    BYTE_ORDER_MARK,
    (await standings(client, "csv")).replace(BYTE_ORDER_MARK, ""),
  ];
  const xlsx = async (client: Client) => [
    Uint8Array.from((await client.tournaments.exportStandings({ tournamentId, format: "xlsx" })).data),
  ];
  const json = async (client: Client) => [await standings(client, "json")];
  const bundle = async (client: Client) => {
    const texts: string[] = [];
    let pageToken = "";
    do {
      const page = await client.tournaments.exportTournament({ tournamentId, pageToken });
      texts.push(page.text);
      pageToken = page.nextPageToken;
    } while (pageToken);
    return texts;
  };
  const stem = settings.title.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "") || tournamentId;
  const save = (ending: string, read: (client: Client) => Promise<BlobPart[]>) => async () =>
    download(`${stem}.${ending}`, new Blob(await follower.read(read), { type: "application/octet-stream" }));
  return (
    <>
      <Action onAction={save("xlsx", xlsx)}>{tt.download("Excel")}</Action>
      <Action onAction={save("csv", csv)}>{tt.download("CSV")}</Action>
      <Action onAction={save("json", json)}>{tt.download("JSON")}</Action>
      <Action onAction={save("ndjson", bundle)}>{tt.downloadBundle}</Action>
    </>
  );
}
