import { type GetReportResponse, type Report, ReportCause, ReportStatus } from "@inktable/sdk";
import { t } from "../../i18n";
import { timeText } from "../../replay/playhead";
import { Action } from "../../ui/Action";
import { useLoad } from "../loading";
import { Act } from "../parts/Act";
import { Sanctions, TakeDown } from "../parts/acts";
import { Facts, Loaded, Page, Panel } from "../parts/Page";
import { PlayerLink, RoomLink, SanctionTags, ScopedLink, Tag, Time } from "../parts/values";
import { filteredLink, link } from "../route";
import { api, may } from "../session";
import { texts } from "../texts";
import { Evidence } from "./Evidence";
import { kindOf, ReportsAbout, ReportTag } from "./Reports";

const words = texts.reports;

/** Opens the report after this one in the queue. After the last it goes back to the first, and then to the queue. */
async function openNext(current: Report): Promise<void> {
  const { reports } = await api.reports.listReports();
  const others = reports.filter(({ id }) => id !== current.id);
  const place = reports.findIndex(({ id, createdAtMs }) => id === current.id || createdAtMs > current.createdAtMs);
  const next = others[place] ?? others[0];
  location.assign(next ? link("reports", next.id) : link("reports"));
}

/** The reason that an act on a report starts with. It holds none of the player's words, as the audit trail must not. */
function suggestedReason(report: Report): string {
  return `${kindOf(report)}: ${report.cause === ReportCause.UNSPECIFIED ? words.againstRules : words.causes[report.cause]}`;
}

export function ReportPage({ id }: { id: string }) {
  const found = useLoad(() => api.reports.getReport({ reportId: id }), [id]);
  const report = found.value?.report;
  return (
    <Page
      title={report ? kindOf(report) : words.one}
      back={[link("reports"), words.title]}
      tags={report && <ReportTag report={report} />}
      actions={report && <Verdicts report={report} />}
    >
      <Loaded from={found}>{(answer) => report && <Details report={report} answer={answer} />}</Loaded>
    </Page>
  );
}

function Verdicts({ report }: { report: Report }) {
  const close = (status: ReportStatus) => async (reason: string) => {
    await api.reports.closeReport({ reportId: report.id, status, reason });
    await openNext(report);
  };
  return (
    <>
      <Action onAction={() => openNext(report)}>{words.next}</Action>
      {report.status === ReportStatus.OPEN && (
        <>
          <Act texts={texts.acts.dismiss} reason={words.nothingWrong} run={close(ReportStatus.DISMISSED)} />
          <Act
            texts={texts.acts.uphold}
            class="primary"
            reason={suggestedReason(report)}
            run={close(ReportStatus.UPHELD)}
          />
        </>
      )}
    </>
  );
}

function Details({ report, answer }: { report: Report; answer: GetReportResponse }) {
  const { content, gameId, roomId, elapsedMs, closedAtMs, closedByKeyId, closingReason } = report;
  const evidenceActions = (
    <div class="row">
      {gameId && may("games") && (
        <a class="button small" href={link("games", gameId, elapsedMs)}>
          {words.replayAt(timeText(elapsedMs))}
        </a>
      )}
      {answer.takenDown ? (
        <Tag tone="bad">{texts.takenDown}</Tag>
      ) : (
        content &&
        content.kind.case !== "name" && <TakeDown kind={content.kind} reason={suggestedReason(report)} class="small" />
      )}
    </div>
  );
  return (
    <>
      <div class="split">
        <Panel title={words.evidence} actions={evidenceActions}>
          <Evidence report={report} ink={answer.ink} messages={answer.messages} />
        </Panel>
        <div class="stack">
          <Author report={report} />
          <div class="panel">
            <Facts
              facts={[
                [words.cause, words.causes[report.cause]],
                [words.reporter, report.reporter && <PlayerLink player={report.reporter} />],
                [texts.when, <Time key="when" ms={report.createdAtMs} />],
                [texts.rooms.one, roomId && <RoomLink id={roomId} />],
                [words.closedAt, closedAtMs > 0 && <Time ms={closedAtMs} />],
                [
                  words.closedBy,
                  closedByKeyId && (
                    <ScopedLink scope="audit" to={filteredLink("audit", { key: closedByKeyId })}>
                      <code>{closedByKeyId}</code>
                    </ScopedLink>
                  ),
                ],
                [t.reason, closingReason && <bdi>{closingReason}</bdi>],
              ]}
            />
          </div>
        </div>
      </div>
      {report.author && <ReportsAbout playerId={report.author.id} />}
    </>
  );
}

function Author({ report }: { report: Report }) {
  const who = { case: "playerId", value: report.author?.id ?? "" } as const;
  const found = useLoad(() => api.moderation.inspectPlayer({ who }), [who.value]);
  return (
    <Panel title={words.author}>
      <Loaded from={found}>
        {({ record }) =>
          record && (
            <div class="padded stack">
              <p class="tags author">
                <PlayerLink player={record.player} />
                <SanctionTags record={record} />
              </p>
              <div class="row">
                <Sanctions record={record} reason={suggestedReason(report)} />
              </div>
            </div>
          )
        }
      </Loaded>
    </Panel>
  );
}
