import type { Client, Room } from "@inktable/sdk";
import { GAMES } from "../games";
import type { Game } from "../games/definition";
import { settingsFor } from "../games/presets";
import { language } from "../i18n";

/** Creates a room, adds the fewest bots that its game needs, and starts the game. */
export async function startWithBots(client: Client, game: Game): Promise<Room | undefined> {
  const { name, botCount = 0 } = GAMES[game];
  const settings = settingsFor(game);
  // Where the game has no deck of its own in the player's language, the sketchbook has one.
  if (!settings.deck.endsWith(language)) settings.deck = `${name}-sketchbook-${language}`;
  const roomId = (await client.rooms.createRoom({ settings })).room?.id ?? "";
  try {
    for (let count = 0; count < botCount; count++) await client.rooms.addBot({ roomId });
    return (await client.rooms.startGame({ roomId })).room;
  } catch (failure) {
    client.rooms.leaveRoom({ roomId }).catch(() => {});
    throw failure;
  }
}
