import type { Client, Room } from "@inktable/sdk";
import { DECK_GAMES, type Game, settingsFor } from "../games";
import { language } from "../i18n";

const BOTS = { pictomania: 2, noLimite: 3 };

/** A new room, whose game has started with the fewest bots that it takes. */
export async function startWithBots(client: Client, game: Game): Promise<Room | undefined> {
  const settings = settingsFor(game);
  // Where the game has no deck of its own in the player's language, the sketchbook has one.
  if (!settings.deck.endsWith(language)) settings.deck = `${DECK_GAMES[game]}-sketchbook-${language}`;
  const roomId = (await client.rooms.createRoom({ settings })).room?.id ?? "";
  try {
    for (let count = 0; count < BOTS[game]; count++) await client.rooms.addBot({ roomId });
    return (await client.rooms.startGame({ roomId })).room;
  } catch (failure) {
    client.rooms.leaveRoom({ roomId }).catch(() => {});
    throw failure;
  }
}
