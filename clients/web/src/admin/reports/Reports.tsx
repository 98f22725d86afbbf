import { type Report, ReportStatus } from "@inktable/sdk";
import { REFRESH_MS } from "../loading";
import { type Column, List } from "../parts/List";
import { Page, Panel } from "../parts/Page";
import { PlayerLink, Tag, Time } from "../parts/values";
import { filteredLink, link } from "../route";
import { api } from "../session";
import { texts } from "../texts";

const words = texts.reports;
const ROWS_ABOUT_A_PLAYER = 5;

export function kindOf(report: Report): string {
  const kind = report.content?.kind.case;
  return kind ? words.kinds[kind] : words.one;
}

export function ReportTag({ report: { status } }: { report: Report }) {
  const tone = status === ReportStatus.OPEN ? "warning" : status === ReportStatus.UPHELD ? "bad" : "";
  return <Tag tone={tone}>{words.statuses[status]}</Tag>;
}

const WHAT: Column<Report> = [
  words.one,
  (report) => (
    <>
      <a href={link("reports", report.id)}>{kindOf(report)}</a>
      {report.text && <bdi class="under excerpt">{report.text}</bdi>}
    </>
  ),
];
const CAUSE: Column<Report> = [words.cause, ({ cause }) => words.causes[cause]];
const AUTHOR: Column<Report> = [words.author, ({ author }) => <PlayerLink player={author} />];
const REPORTER: Column<Report> = [words.reporter, ({ reporter }) => <PlayerLink player={reporter} />];
const WHEN: Column<Report> = [texts.when, ({ createdAtMs }) => <Time ms={createdAtMs} />];
const STATUS: Column<Report> = [texts.status, (report) => <ReportTag report={report} />];

export const REPORT_COLUMNS = [WHAT, CAUSE, AUTHOR, REPORTER, WHEN];

export function Reports({ closed }: { closed: boolean }) {
  return (
    <Page title={words.title}>
      <div class="panel">
        <nav class="tabs" aria-label={words.title}>
          <a href={link("reports")} aria-current={closed ? undefined : "page"}>
            {words.queue}
          </a>
          <a href={filteredLink("reports", { closed: "1" })} aria-current={closed ? "page" : undefined}>
            {words.closed}
          </a>
        </nav>
        <List
          key={closed}
          label={closed ? words.closed : words.queue}
          fetchPage={(page) => api.reports.listReports({ ...page, closed })}
          rowsOf={(answer) => answer.reports}
          keyOf={(report) => report.id}
          columns={closed ? [...REPORT_COLUMNS, STATUS] : REPORT_COLUMNS}
          empty={closed ? words.noneClosed : words.noneOpen}
          refreshMs={REFRESH_MS.list}
        />
      </div>
    </Page>
  );
}

export function ReportsAbout({ playerId }: { playerId: string }) {
  return (
    <Panel title={words.about}>
      <List
        label={words.about}
        pageSize={ROWS_ABOUT_A_PLAYER}
        fetchPage={(page) => api.reports.listReports({ ...page, authorPlayerId: playerId })}
        rowsOf={(answer) => answer.reports}
        keyOf={(report) => report.id}
        columns={[WHAT, CAUSE, REPORTER, WHEN, STATUS]}
        empty={words.noneAbout}
      />
    </Panel>
  );
}
