import type { Room } from "@inktable/sdk";
import { isBadToken, player } from "../identity";

/** The present player's rooms. It fails for one who is banned. */
export async function ownRooms(): Promise<Room[]> {
  const rooms: Room[] = [];
  try {
    let pageToken = "";
    do {
      const page = await player.client.rooms.listMyRooms({ pageToken });
      rooms.push(...page.rooms);
      pageToken = page.nextPageToken;
    } while (pageToken);
  } catch (failure) {
    if (!isBadToken(failure)) throw failure;
  }
  return rooms;
}
