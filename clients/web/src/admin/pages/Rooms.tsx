import { type Room, RoomStatus } from "@inktable/sdk";
import { gameOf } from "../../games";
import { t } from "../../i18n";
import { REFRESH_MS } from "../loading";
import { type Column, List } from "../parts/List";
import { LookUp, Page } from "../parts/Page";
import { gameTitle, PlayerLinks, RoomLink, Tag } from "../parts/values";
import { api } from "../session";
import { texts } from "../texts";

const words = texts.rooms;

export const ROOM_COLUMNS: Column<Room>[] = [
  [words.one, ({ id, code }) => <RoomLink id={id} code={code} />],
  [t.game, ({ settings }) => gameTitle(gameOf(settings)?.name)],
  [words.members, ({ members }) => <PlayerLinks players={members.map((each) => ({ ...each, id: each.playerId }))} />],
  [texts.status, (room) => <RoomTags room={room} />],
];

export function RoomTags({ room }: { room: Room }) {
  return (
    <span class="tags">
      <Tag tone={room.status === RoomStatus.PLAYING ? "good" : ""}>{words.statuses[room.status]}</Tag>
      {room.settings?.listed && <Tag>{words.listed}</Tag>}
      {room.settings?.noSpectators && <Tag>{words.noSpectators}</Tag>}
      {room.locked && <Tag>{words.locked}</Tag>}
      {room.quickMatch && <Tag>{t.quickMatch}</Tag>}
      {room.practice && <Tag>{texts.games.practice}</Tag>}
      {room.tournamentId && <Tag>{words.tournament}</Tag>}
    </span>
  );
}

export function Rooms() {
  return (
    <Page title={words.title} actions={<LookUp section="rooms" label={words.lookUp} />}>
      <div class="panel">
        <List
          label={words.title}
          fetchPage={api.moderation.listOpenRooms}
          rowsOf={(answer) => answer.rooms}
          keyOf={(room) => room.id}
          columns={ROOM_COLUMNS}
          empty={words.none}
          refreshMs={REFRESH_MS.list}
        />
      </div>
    </Page>
  );
}
