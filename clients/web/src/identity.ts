import { Client, Refusal } from "@inktable/sdk";
import { forget, passKeys, recall, remember } from "./storage";

const PATIENCE_MS = 20_000;

export function clientFor(token: string): Client {
  return new Client(location.origin, { token, patienceMs: PATIENCE_MS });
}

/** Whether the server no longer takes the token. */
export function isBadToken(failure: unknown): boolean {
  return failure instanceof Refusal && ["UNAUTHENTICATED", "TOKEN_EXPIRED", "TOKEN_REVOKED"].includes(failure.reason);
}

/** A guest that the browser remembers. The table view is a guest of its own, so it is never sent a secret. */
class Guest {
  readonly client: Client;

  constructor(private readonly key: "token" | "table-token") {
    this.client = clientFor(recall(key));
  }

  /** Does the work as this guest, signing in first if there is no token or the server no longer takes it. */
  async as<T>(name: string, work: (client: Client) => Promise<T>): Promise<T> {
    if (this.client.token) {
      try {
        return await work(this.client);
      } catch (failure) {
        if (!isBadToken(failure)) throw failure;
      }
    }
    await this.signIn(name);
    return work(this.client);
  }

  async signIn(name: string): Promise<void> {
    await this.client.signIn(name);
    remember(this.key, this.client.token);
  }
}

export const player = new Guest("token");
export const tableGuest = new Guest("table-token");

/** A guest's name is fixed, so another name is another guest. */
export async function playAs<T>(name: string, work: (client: Client) => Promise<T>): Promise<T> {
  if (name !== recall("name")) {
    await player.signIn(name);
    remember("name", name);
  }
  return player.as(name, work);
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
