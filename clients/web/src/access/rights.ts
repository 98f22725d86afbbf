/** What each client's token may do. Until the server has said, the app offers everything, and the server refuses. */

import { Client, type GetTokenResponse, type Permissions, type Rights } from "@inktable/sdk";
import { useEffect } from "preact/hooks";
import { useRerender } from "../hooks";
import { isBadToken, isPlatformUser, mayPlay, player } from "../identity";

type Permission = Exclude<keyof Permissions, `$${string}`>;

interface Known {
  token: string;
  rights?: Rights | undefined;
  /** Set if refreshing cannot prolong the token. */
  endsAt?: Date | undefined;
  /** Why the token no longer works. */
  refusal?: unknown;
}

const known = new WeakMap<Client, Known>();

export function endAfter({ expiresInSeconds }: Pick<GetTokenResponse, "expiresInSeconds">): Date {
  return new Date(Date.now() + 1000 * expiresInSeconds);
}

export async function learnRights(client: Client): Promise<void> {
  const { url, token } = client;
  // A guest's token has no limits.
  if (known.get(client)?.token === token || (client === player.client && !isPlatformUser())) return;
  try {
    const found = await new Client(url, { token, patienceMs: 0 }).players.getToken();
    known.set(client, { token, rights: found.rights, endsAt: found.rights?.fixedExpiry ? endAfter(found) : undefined });
  } catch (refusal) {
    if (isBadToken(refusal)) known.set(client, { token, refusal });
  }
}

export function knownOf(client: Client): Partial<Known> {
  return known.get(client) ?? {};
}

/** Like `knownOf`, but asks the server whenever the client has a new token. */
export function useKnown(client: Client | undefined): Partial<Known> {
  const rerender = useRerender();
  useEffect(() => void (client && learnRights(client).then(rerender)), [client, client?.token, rerender]);
  return client ? knownOf(client) : {};
}

export function permits(client: Client, permission: Permission): boolean {
  return knownOf(client).rights?.permissions?.[permission] ?? true;
}

export function playerMay(permission: Permission): boolean {
  return mayPlay() && permits(player.client, permission);
}

/** The id of the only room that the player's token reaches, or "". */
export function onlyRoom(): string {
  return knownOf(player.client).rights?.roomId ?? "";
}
