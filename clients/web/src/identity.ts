import { Client, Refusal } from "@inktable/sdk";
import { shownName } from "./i18n";
import { server } from "./server";
import { forget, passKeys, recall, remember, renew, type TokenKey } from "./storage";

const RETRY_FOR_MS = 20_000;

export function clientFor(token: string): Client {
  return new Client(location.origin, { token, patienceMs: RETRY_FOR_MS });
}

/** Whether the token is spent, so that a new one would do. A ban, or a server without guests, is final instead. */
export function isBadToken(failure: unknown): boolean {
  return failure instanceof Refusal && ["UNAUTHENTICATED", "TOKEN_EXPIRED", "TOKEN_REVOKED"].includes(failure.reason);
}

/** Someone whom the browser remembers. The table view is a guest of its own, so it is never sent a secret. */
class Identity {
  readonly client: Client;

  constructor(readonly key: TokenKey) {
    this.client = clientFor(recall(key));
  }

  /** Does the work. A guest signs in first if there is no token or it is spent. Only a platform can sign its user in. */
  async as<T>(name: string, work: (client: Client) => Promise<T>): Promise<T> {
    if (this.client.token) {
      try {
        return await work(this.client);
      } catch (failure) {
        if (!isBadToken(failure) || this.key === "platform-token") throw failure;
      }
    }
    await this.signIn(name);
    return work(this.client);
  }

  async signIn(name: string): Promise<void> {
    await this.client.signIn(name);
    remember(this.key, this.client.token);
  }

  async refresh(): Promise<void> {
    const old = this.client.token;
    if (!old) return;
    await this.client.refreshToken();
    renew(this.key, old, this.client.token);
  }
}

/** A platform's user takes the place of the browser's guest, who is kept for later. */
export let player = new Identity(recall("platform-token") ? "platform-token" : "token");
export const tableGuest = new Identity("table-token");

/** A token that cannot be refreshed shows why at its next use. */
export function refreshTokens(): void {
  for (const identity of [player, tableGuest]) identity.refresh().catch(() => {});
}

/** Whether the player came with a platform's token. */
export function isPlatformUser(): boolean {
  return player.key === "platform-token";
}

export function mayPlay(): boolean {
  return isPlatformUser() || !server.guestsOff;
}

export function ownName(): string {
  return recall(isPlatformUser() ? "platform-name" : "name");
}

export async function becomePlatformUser(token: string): Promise<void> {
  const client = clientFor(token);
  remember("platform-name", shownName(await client.refreshToken()));
  remember("platform-token", client.token);
  player = new Identity("platform-token");
}

export function forgetPlatformUser(): void {
  forget("platform-name");
  forget("platform-token");
  location.reload();
}

/** A guest's name is fixed, so another name is another guest. */
export async function playAs<T>(name: string, work: (client: Client) => Promise<T>): Promise<T> {
  if (!isPlatformUser() && name !== recall("name")) {
    await player.signIn(name);
    remember("name", name);
  }
  return player.as(name, work);
}

/** For what anyone may read. On a server without guests, that takes a token that the browser was given. */
export function asReader<T>(work: (client: Client) => Promise<T>): Promise<T> {
  const given = isPlatformUser() ? player.client.token : tournamentTokens()[0];
  return server.guestsOff && given ? work(clientFor(given)) : tableGuest.as("TV", work);
}

const ROLES = ["organizer", "arbiter", "entrant"] as const;

/** A token for one tournament. The browser keeps one for each role, so no other link can displace the organizer's. */
export interface Pass {
  tournamentId: string;
  role: (typeof ROLES)[number];
  token: string;
  title: string;
  name: string;
}

/** The organizer's first, then arbiters', then entrants'. */
export function passes(): Pass[] {
  const held = passKeys().flatMap((key): Pass[] => {
    try {
      return [JSON.parse(recall(key))];
    } catch {
      return [];
    }
  });
  return ROLES.flatMap((role) => held.filter((pass) => pass?.role === role));
}

export function keepPass(pass: Pass): void {
  remember(`pass/${pass.tournamentId}/${pass.role}`, JSON.stringify(pass));
}

export function dropPass(pass: Pass): void {
  forget(`pass/${pass.tournamentId}/${pass.role}`);
}

/** Arbiters' first. Some may have been revoked. */
export function tournamentTokens(): string[] {
  return passes().map((pass) => pass.token);
}
