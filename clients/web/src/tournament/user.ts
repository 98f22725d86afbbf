/** A platform's user who is an entrant. They play with their own token, so no pass is stored for them. */

import type { Client, Refusal, Tournament } from "@inktable/sdk";
import { asReader, isPlatformUser, type Pass, player } from "../identity";

const playerIds = new WeakMap<Client, { token: string; id: string }>();

/** Reads as the public. A private tournament is then tried as the platform's user, who may be in it. */
export function asReaderOrUser<T>(work: (client: Client) => Promise<T>): Promise<T> {
  return asReader(work).catch((failure: Refusal) =>
    failure.reason === "PRIVATE" && isPlatformUser() ? work(player.client) : Promise.reject(failure),
  );
}

/** The user's stand-in for an entrant's pass, if they are on the roster. */
export async function userAsEntrant(tournament: Tournament): Promise<{ pass: Pass; client: Client } | undefined> {
  if (!isPlatformUser() || !tournament.entrants.some((entrant) => entrant.platformUser)) return undefined;
  const { client } = player;
  const { token } = client;
  if (playerIds.get(client)?.token !== token)
    playerIds.set(client, { token, id: (await client.players.getToken()).player?.id ?? "" });
  const own = tournament.entrants.find((entrant) => entrant.playerId === playerIds.get(client)?.id);
  const title = tournament.settings?.title ?? "";
  return own && { pass: { tournamentId: tournament.id, role: "entrant", token, title, name: own.name }, client };
}
