import { type HistoryEntry, Outcome } from "@inktable/sdk";
import { minus } from "../../format";
import { shownName, t } from "../../i18n";
import { GameKind } from "../games/labels";
import { useLoad } from "../loading";
import { Erase, RevokeTokens, Sanctions } from "../parts/acts";
import { type Column, List, Table } from "../parts/List";
import { Facts, Loaded, Page, Panel } from "../parts/Page";
import { AuditButton, GameLink, PlayerLink, SanctionTags, SanctionText, Tag, Time } from "../parts/values";
import { ReportsAbout } from "../reports/Reports";
import { link } from "../route";
import { api } from "../session";
import { texts } from "../texts";
import { ROOM_COLUMNS } from "./Rooms";

const words = texts.players;
const HISTORY_ROWS = 10;

const HISTORY_COLUMNS: Column<HistoryEntry>[] = [
  [texts.id, ({ gameId }) => <GameLink id={gameId} />],
  [t.game, ({ game, practice }) => <GameKind game={game} practice={practice} />],
  [words.ended, ({ endedAtMs }) => <Time ms={endedAtMs} />],
  [words.score, ({ score }) => minus(score)],
  [words.result, resultOf],
];

function resultOf({ outcome, place, sideCount, won }: HistoryEntry) {
  if (!place) return <Tag>{outcome === Outcome.ABANDONED ? words.abandoned : words.voided}</Tag>;
  return <Tag tone={won ? "good" : ""}>{words.place(place, sideCount)}</Tag>;
}

export function PlayerPage({ id }: { id: string }) {
  const found = useLoad(() => api.moderation.inspectPlayer({ who: { case: "playerId", value: id } }), [id]);
  const record = found.value?.record;
  return (
    <Page
      title={record ? shownName(record.player) : words.one}
      back={[link("players"), words.title]}
      tags={
        <>
          {record?.player?.bot && <Tag>{t.bot}</Tag>}
          <SanctionTags record={record} />
        </>
      }
      actions={
        record?.player && (
          <>
            <AuditButton targetId={id} />
            <Sanctions record={record} />
            {/* A tournament's link is ended by reissuing it, or through its maker. */}
            {!found.value?.madeBy && <RevokeTokens player={record.player} />}
            <Erase player={record.player} />
          </>
        )
      }
    >
      <Loaded from={found}>
        {({ rooms, madeBy, reference }) => (
          <>
            <div class="panel">
              <Facts
                facts={[
                  [texts.id, <code key="id">{id}</code>],
                  [words.reference, reference && <bdi key="reference">{reference}</bdi>],
                  [words.madeBy, madeBy && <PlayerLink player={madeBy} />],
                  [words.banned, record?.ban && <SanctionText sanction={record.ban} />],
                  [words.muted, record?.mute && <SanctionText sanction={record.mute} />],
                ]}
              />
            </div>
            <ReportsAbout playerId={id} />
            <Panel title={texts.rooms.title}>
              <Table
                label={texts.rooms.title}
                rows={rooms}
                columns={ROOM_COLUMNS}
                keyOf={(room) => room.id}
                empty={words.noRooms}
              />
            </Panel>
            <Panel title={words.history}>
              <List
                label={words.history}
                pageSize={HISTORY_ROWS}
                fetchPage={(page) => api.scores.listHistory({ ...page, playerId: id })}
                rowsOf={(answer) => answer.entries}
                keyOf={(entry) => entry.gameId}
                columns={HISTORY_COLUMNS}
                empty={words.noHistory}
              />
            </Panel>
          </>
        )}
      </Loaded>
    </Page>
  );
}
