import type { Season } from "@inktable/sdk";
import { useState } from "preact/hooks";
import { gameNamed } from "../games";
import { language, t } from "../i18n";
import { appUrl } from "../page";
import { seasonLink, tournamentLink } from "../route";
import { download, shareUrl } from "../share";
import "../styles/season.css";
import { Box } from "../tournament/arbiter/Links";
import { tt } from "../tournament/texts";
import { Action } from "../ui/Action";
import { Confirm } from "../ui/Confirm";
import { Select } from "../ui/Form";
import { Shell } from "../ui/Shell";
import { ErrorPage, StatusPage } from "../ui/StatusPage";
import { AddTournament, Settings } from "./Managing";
import { manage, type Read, runs, useSeason, type Which } from "./reading";
import { SeasonTable } from "./SeasonTable";
import { st } from "./texts";

const BYTE_ORDER_MARK = "\uFEFF";
const day = new Intl.DateTimeFormat(language, { dateStyle: "medium" });

/** A season's page. It is also a section of each of its tournaments, where an entrant still answers calls. */
export function SeasonScreen({ which, read }: { which: Which; read: Read }) {
  const [wantsTeams, setWantsTeams] = useState(false);
  const { loaded, failure, reload } = useSeason(which, read, wantsTeams);
  if (!loaded) return failure ? <ErrorPage failure={failure} retry={reload} /> : <StatusPage title={t.connecting} />;
  const { season, standings, teams } = loaded;
  if (!season?.settings) return <StatusPage title={t.reasons.SEASON_NOT_FOUND} />;
  const { title, rankPoints, bestResults } = season.settings;
  const parts = [st.season, gameNamed(season.game)?.title, t.playerCount(season.playerCount)];
  const save = (format: string) => async () => {
    let [text, pageToken] = ["", ""];
    const data: BlobPart[] = [];
    do {
      const page = await read((client) => client.seasons.exportSeason({ which, format, teams, pageToken }));
      [text, pageToken] = [text + page.text, page.nextPageToken];
      data.push(Uint8Array.from(page.data));
    } while (pageToken);
    // Decoding the response drops the byte order mark, and without one Excel misreads accents.
    if (format === "csv") text = BYTE_ORDER_MARK + text.replace(BYTE_ORDER_MARK, "");
    const stem = title.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "") || season.id;
    download(`${stem}.${format}`, new Blob([text, ...data], { type: "application/octet-stream" }));
  };
  return (
    <Shell title={title} subtitle={parts.filter(Boolean).join(" · ")}>
      {which.case === "tournamentId" && (
        <a class="button season-back" href={tournamentLink(which.value)}>
          {t.backToTournament}
        </a>
      )}
      <section class="card stack">
        {(season.teamCount > 0 || teams) && (
          <Select
            label={st.tableOf}
            value={wantsTeams ? "teams" : "players"}
            options={[
              ["players", st.players],
              ["teams", st.teams],
            ]}
            onChange={(value) => setWantsTeams(value === "teams")}
          />
        )}
        <SeasonTable season={season} standings={standings} teams={teams} onChange={reload} />
        <small>
          {rankPoints.length > 0 ? st.setPoints(rankPoints.join(", ")) : st.usualPoints}{" "}
          {bestResults > 0 && st.bestCount(bestResults)} {!teams && st.ratingHint}
        </small>
        <div class="row">
          <Action onAction={save("xlsx")}>{tt.download("Excel")}</Action>
          <Action onAction={save("csv")}>{tt.download("CSV")}</Action>
          <Action onAction={save("json")}>{tt.download("JSON")}</Action>
        </div>
      </section>
      <div class="two-cards">
        <Tournaments season={season} onChange={reload} />
        <div class="stack">
          {runs(season) && <Settings season={season} onChange={reload} />}
          {!season.settings.private && (
            <section class="card stack">
              <details>
                <summary>{tt.publicPage}</summary>
                <Box label={tt.publicPage} href={`${shareUrl() || appUrl}/${seasonLink(season.id)}`}>
                  {shareUrl() === "" && <p class="note">{t.onlyThisMachine}</p>}
                </Box>
              </details>
            </section>
          )}
        </div>
      </div>
    </Shell>
  );
}

function Tournaments({ season, onChange }: { season: Season; onChange: () => void }) {
  const remove = async (value: string) => {
    await manage(season, { case: "removeTournamentId", value });
    // The page may have been opened by way of that tournament.
    location.replace(seasonLink(season.id));
    onChange();
  };
  return (
    <section class="card stack">
      <h2>{t.tournaments}</h2>
      <ol class="people season-tournaments">
        {season.tournaments.map(({ id, title, status, createdAtMs }, index) => (
          <li key={id}>
            <span class="grow">
              <a class="name" href={tournamentLink(id)}>
                <bdi>{title}</bdi>
              </a>
              <small>{[st.short(index + 1), day.format(Number(createdAtMs)), tt.statuses[status]].join(" · ")}</small>
            </span>
            {runs(season) && <Confirm label={st.takeOut} question={st.takeOutAsk(title)} onAction={() => remove(id)} />}
          </li>
        ))}
      </ol>
      {runs(season) && <AddTournament season={season} onChange={onChange} />}
    </section>
  );
}
