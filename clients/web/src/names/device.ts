/** The guests that this browser has been. A room that removed one of them takes none of the others. */

import type { Client, Room } from "@inktable/sdk";
import { readShared, writeShared } from "../storage";

const SAME_DEVICE_PLAYERS = 32;

function guestIds(): string[] {
  return readShared("guests").split(" ").filter(Boolean);
}

export function noteGuest(playerId: string): void {
  const others = guestIds().filter((id) => id !== playerId);
  writeShared("guests", [...others, playerId].slice(-SAME_DEVICE_PLAYERS).join(" "));
}

export async function joinByCode(client: Client, code: string): Promise<Room | undefined> {
  return (await client.rooms.joinRoom({ code, sameDevicePlayerIds: guestIds() })).room;
}
