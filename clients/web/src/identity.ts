import { Client, type Player, Refusal } from "@inktable/sdk";
import { asOwnToken } from "./embed/tokens";
import { shownName } from "./i18n";
import { noteGuest } from "./names/device";
import { appUrl } from "./page";
import { server } from "./server";
import { holdInMemory, passKeys, readStored, removeStored, replaceStored, type TokenKey, writeStored } from "./storage";

const RETRY_FOR_MS = 20_000;

export function clientFor(token: string): Client {
  return new Client(appUrl, { token, patienceMs: RETRY_FOR_MS });
}

/** Whether a failure means that the token is no longer valid, so that a new one would work. A ban does not count. */
export function isBadToken(failure: unknown): boolean {
  return failure instanceof Refusal && ["UNAUTHENTICATED", "TOKEN_EXPIRED", "TOKEN_REVOKED"].includes(failure.reason);
}

/** A user whose token the browser stores. The table view is a separate guest, so it is never sent a secret. */
class Identity {
  readonly client: Client;

  constructor(readonly key: TokenKey) {
    this.client = clientFor(readStored(key));
  }

  /** Runs work as this user. A guest without a valid token signs in first. Only a platform can sign its user in. */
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
    const guest = await this.client.signIn(name);
    if (this.key === "token") noteGuest(guest.id);
    writeStored(this.key, this.client.token);
  }

  /** Renews the token, if there is one. Resolves with the user as the server knows them now. */
  async refresh(): Promise<Player | undefined> {
    const old = this.client.token;
    if (!old) return undefined;
    const user = await this.client.refreshToken();
    if (this.key === "token") noteGuest(user.id);
    replaceStored(this.key, old, this.client.token);
    return user;
  }
}

/** The current player: a platform's user if there is one, or else the browser's guest, whose token is kept. */
export let player = new Identity(readStored("platform-token") ? "platform-token" : "token");
export const tableGuest = new Identity("table-token");
/** The name that the server has replaced. A form that was filled in before the page learnt of that still holds it. */
let renamedFrom: string | undefined;

/** Renews the stored tokens. A failure is ignored here, because the token's next use reports it. */
export function refreshTokens(): void {
  const [key, stored] = [nameKey(), ownName()] as const;
  const keepName = (user: Player | undefined) => {
    if (!user?.name || user.name === stored || ownName() !== stored) return;
    renamedFrom = stored;
    replaceStored(key, stored, user.name);
  };
  player.refresh().then(keepName, () => {});
  tableGuest.refresh().catch(() => {});
}

/** Whether the player came with a platform's token. */
export function isPlatformUser(): boolean {
  return player.key === "platform-token";
}

export function mayPlay(): boolean {
  return isPlatformUser() || !server.guestsOff;
}

function nameKey() {
  return isPlatformUser() ? "platform-name" : "name";
}

export function ownName(): string {
  return readStored(nameKey());
}

export async function becomePlatformUser(token: string): Promise<void> {
  const client = clientFor(await asOwnToken(token, RETRY_FOR_MS));
  writeStored("platform-name", shownName(await client.refreshToken()));
  writeStored("platform-token", client.token);
  player = new Identity("platform-token");
}

/** Whether the token is from the page that frames the app. */
export let isTokenBorrowed = false;

/** Plays with the parent's token, which stays in memory. An open channel keeps its client. Returns the player's id. */
export async function borrowToken(token: string): Promise<string> {
  // A browser would refuse to send a header with any other character.
  if (!/^[!-~]+$/.test(token)) throw new Refusal({ reason: "UNAUTHENTICATED", message: "That is not a token." });
  const user = await new Client(appUrl, { token, patienceMs: Number.POSITIVE_INFINITY }).refreshToken();
  holdInMemory("platform-name", shownName(user));
  holdInMemory("platform-token", token);
  if (!isTokenBorrowed) player = new Identity("platform-token");
  player.client.token = token;
  isTokenBorrowed = true;
  return user.id;
}

/** Notes whether the platform named a room. If so, its user came for that room and not for the home page. */
export function noteSentToRoom(sent: boolean): void {
  (isTokenBorrowed ? holdInMemory : writeStored)("sent-to-room", sent ? "yes" : "");
}

export function wasSentToRoom(): boolean {
  return isPlatformUser() && readStored("sent-to-room") === "yes";
}

export function forgetPlatformUser(): void {
  removeStored("platform-name");
  removeStored("platform-token");
  location.reload();
}

/** Whether the player has typed this name, and not merely left a form as it was. */
export function isNewName(name: string): boolean {
  return !isPlatformUser() && name !== readStored("name") && name !== renamedFrom;
}

/** Renames the browser's guest, or signs one in if there is none. */
export async function takeName(name: string): Promise<void> {
  const old = readStored("name");
  try {
    if (player.client.token) {
      await player.client.changeName(name);
      // Another tab's guest may be the browser's latest, and keeps their own name.
      if (old) replaceStored("name", old, name);
      else writeStored("name", name);
      renamedFrom = undefined;
      return;
    }
  } catch (failure) {
    if (!isBadToken(failure)) throw failure;
  }
  await player.signIn(name);
  writeStored("name", name);
  renamedFrom = undefined;
}

/** Stores another guest in place of this one. The page becomes them when it reloads. */
export function replaceGuest(name: string, token: string): void {
  writeStored("token", token);
  writeStored("name", name);
}

/** Runs work as the player, who first takes the name if it is a new one. */
export async function playAs<T>(name: string, work: (client: Client) => Promise<T>): Promise<T> {
  if (isNewName(name)) await takeName(name);
  return player.as(name, work);
}

/** Runs a call that anyone may make. On a server without guests, it uses any token that the browser was given. */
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

/** The stored passes: organizers' first, then arbiters', then entrants'. */
export function passes(): Pass[] {
  const held = passKeys().flatMap((key): Pass[] => {
    try {
      return [JSON.parse(readStored(key))];
    } catch {
      return [];
    }
  });
  return ROLES.flatMap((role) => held.filter((pass) => pass?.role === role));
}

export function keepPass(pass: Pass): void {
  writeStored(`pass/${pass.tournamentId}/${pass.role}`, JSON.stringify(pass));
}

export function dropPass(pass: Pass): void {
  removeStored(`pass/${pass.tournamentId}/${pass.role}`);
}

/** The stored passes' tokens, the most privileged first. Some may have been revoked. */
export function tournamentTokens(): string[] {
  return passes().map((pass) => pass.token);
}
