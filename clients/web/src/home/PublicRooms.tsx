import { type Client, type ListedRoom, RoomStatus } from "@inktable/sdk";
import { gameNamed } from "../games";
import { deckLanguageName } from "../games/presets";
import { t } from "../i18n";
import { roomLink } from "../route";
import { Dialog } from "../ui/Dialog";

const MAX_PAGES = 5;

/** Fetches the public rooms. Those that are closest to starting come first. */
export async function listedRooms(client: Client): Promise<ListedRoom[]> {
  const rooms: ListedRoom[] = [];
  for (let pages = 0, pageToken = ""; pages < MAX_PAGES && (pages === 0 || pageToken); pages++) {
    const page = await client.rooms.listRooms({ pageToken });
    rooms.push(...page.rooms);
    pageToken = page.nextPageToken;
  }
  return rooms.sort((a, b) => a.status - b.status || b.playerCount - a.playerCount);
}

export function PublicRooms({ rooms, onClose }: { rooms: ListedRoom[]; onClose: () => void }) {
  return (
    <Dialog title={t.publicRooms} onClose={onClose}>
      {rooms.length === 0 && <p>{t.noPublicRooms}</p>}
      <ul class="people">
        {rooms.map((room) => (
          <li key={room.code}>
            <span class="grow">
              <b>{gameNamed(room.deck?.game)?.title ?? room.deck?.game}</b>
              <small>
                <bdi>{room.hostName}</bdi> · {room.deck && deckLanguageName(room.deck)} ·{" "}
                {t.playerCount(room.playerCount)}
                {room.status !== RoomStatus.OPEN && ` · ${t.playing}`}
              </small>
            </span>
            <a class="button primary" href={roomLink(room.code)}>
              {t.join}
            </a>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
