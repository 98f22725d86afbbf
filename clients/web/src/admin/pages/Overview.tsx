import type { GetStatsResponse } from "@inktable/sdk";
import { bytes, count } from "../format";
import { type Loading, REFRESH_MS, useLoad } from "../loading";
import { Table } from "../parts/List";
import { Loaded, Page, Panel } from "../parts/Page";
import { REPORT_COLUMNS } from "../reports/Reports";
import { link } from "../route";
import { api, may, type Scope } from "../session";
import { texts } from "../texts";
import { AUDIT_COLUMNS } from "./Audit";
import { isFailing } from "./Webhooks";

const ROWS = 5;
const UNKNOWN = "–";

/** Loads one part, if the key may read it. Each part has its own service, so one that is down hides no other. */
function usePart<T>(scope: Scope, load: () => Promise<T>): Loading<T> | undefined {
  const part = useLoad(async () => (may(scope) ? load() : undefined), [], REFRESH_MS.list);
  return may(scope) ? (part as Loading<T>) : undefined;
}

export function Overview() {
  const words = texts.overview;
  const stats = usePart("games", api.platform.getStats);
  const queue = usePart("moderation", () => api.reports.listReports({ pageSize: ROWS }));
  const failing = usePart(
    "webhooks",
    async () => (await api.webhooks.listWebhooks()).webhooks.filter(isFailing).length,
  );
  const audit = usePart("audit", () =>
    api.audit.listAuditEntries({ scope: "moderation", withoutReads: true, pageSize: ROWS }),
  );
  const open = queue?.value?.openCount;
  return (
    <Page title={words.title}>
      {!stats && !queue && !failing && !audit && <p class="panel empty">{words.noScopes}</p>}
      {stats?.problem && <Loaded from={stats}>{() => null}</Loaded>}
      <ul class="tiles">
        {queue && <Tile label={words.openReports} value={figure(open)} to={link("reports")} urgent={!!open} />}
        {stats && <StatsTiles stats={stats.value} />}
        {failing && (
          <Tile
            label={words.failingWebhooks}
            value={figure(failing.value)}
            note={failing.problem}
            to={link("webhooks")}
            urgent={!!failing.value}
          />
        )}
      </ul>
      {queue && (
        <Panel title={words.oldestReports} actions={<a href={link("reports")}>{words.seeAll}</a>}>
          <Loaded from={queue}>
            {({ reports }) => (
              <Table
                label={words.oldestReports}
                rows={reports}
                columns={REPORT_COLUMNS}
                keyOf={(report) => report.id}
                empty={texts.reports.noneOpen}
              />
            )}
          </Loaded>
        </Panel>
      )}
      {audit && (
        <Panel title={words.latestActs} actions={<a href={link("audit")}>{words.seeAll}</a>}>
          <Loaded from={audit}>
            {({ entries }) => (
              <Table
                label={words.latestActs}
                rows={entries}
                columns={AUDIT_COLUMNS}
                keyOf={(entry) => entry.id}
                empty={texts.audit.none}
              />
            )}
          </Loaded>
        </Panel>
      )}
    </Page>
  );
}

function figure(value: number | undefined): string {
  return value === undefined ? UNKNOWN : count(value);
}

function StatsTiles({ stats }: { stats: GetStatsResponse | undefined }) {
  const words = texts.overview;
  const { liveGames = 0, maxLiveGames, storedBytes = 0n, storeLimitBytes } = stats ?? {};
  return (
    <>
      <Tile
        label={words.liveGames}
        value={figure(stats?.liveGames)}
        to={link("games")}
        note={maxLiveGames ? words.outOf(count(maxLiveGames)) : undefined}
        share={maxLiveGames ? liveGames / maxLiveGames : undefined}
      />
      <Tile
        label={words.openRooms}
        value={figure(stats?.openRooms)}
        to={may("moderation") ? link("rooms") : undefined}
      />
      <Tile
        label={words.connections}
        value={figure(stats?.connections)}
        note={stats && words.onGateways(stats.gateways)}
      />
      <Tile
        label={texts.players.title}
        value={figure(stats?.players)}
        to={may("moderation") ? link("players") : undefined}
      />
      <Tile label={words.openTournaments} value={figure(stats?.openTournaments)} />
      <Tile
        label={words.stored}
        value={stats ? bytes(storedBytes) : UNKNOWN}
        note={storeLimitBytes ? words.outOf(bytes(storeLimitBytes)) : undefined}
        share={storeLimitBytes ? Number(storedBytes) / Number(storeLimitBytes) : undefined}
      />
    </>
  );
}

interface TileProps {
  label: string;
  value: string;
  note?: string | undefined;
  /** How much of its limit the value has used, from 0 to 1. */
  share?: number | undefined;
  to?: string | undefined;
  urgent?: boolean;
}

function Tile({ label, value, note, share, to, urgent }: TileProps) {
  return (
    <li class={urgent ? "panel tile urgent" : "panel tile"}>
      {to ? <a href={to}>{label}</a> : <span>{label}</span>}
      <p>
        <b>{value}</b> {note && <small>{note}</small>}
      </p>
      {share !== undefined && <i class="meter" style={{ "--share": share }} />}
    </li>
  );
}
