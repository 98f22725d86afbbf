/** The API key that the console was opened with. It is kept for this tab alone. */

import { Client, type GetKeyResponse, Refusal } from "@inktable/sdk";
import { explain } from "../i18n";
import { appUrl } from "../page";
import { texts } from "./texts";

export type Scope = "games" | "moderation" | "webhooks" | "audit" | "events";

const STORED = "inktable-console-key";
const RETRY_FOR_MS = 8000;
// A browser refuses to send a header with any other character.
const SENDABLE = /^[!-~]+$/;

export const api = new Client(appUrl.replace(/\/admin$/, ""), { patienceMs: RETRY_FOR_MS });

interface Session {
  key?: GetKeyResponse;
  /** Why the last key stopped working. */
  problem?: string | undefined;
  onChange?: () => void;
}

export const session: Session = {};

export function may(scope: Scope): boolean {
  return !!session.key?.scopes.includes(scope);
}

export function storedKey(): string {
  try {
    return sessionStorage.getItem(STORED) ?? "";
  } catch {
    return "";
  }
}

function store(secret: string): void {
  try {
    if (secret) sessionStorage.setItem(STORED, secret);
    else sessionStorage.removeItem(STORED);
  } catch {
    // Where storage is blocked, the key lasts until the page is reloaded.
  }
}

export async function signIn(secret: string): Promise<void> {
  if (!SENDABLE.test(secret)) return signOut(texts.signIn.wrong);
  api.token = secret;
  try {
    session.key = await api.platform.getKey();
    session.problem = undefined;
    store(secret);
  } catch (failure) {
    const isPlayers = failure instanceof Refusal && failure.reason === "MISSING_SCOPE";
    const problem = isPlayers ? texts.signIn.playersToken : keyProblem(failure);
    if (problem) return signOut(problem);
    session.problem = explain(failure);
  }
  session.onChange?.();
}

export function signOut(problem?: string): void {
  api.token = "";
  store("");
  delete session.key;
  session.problem = problem;
  session.onChange?.();
}

function keyProblem(failure: unknown): string | undefined {
  if (!(failure instanceof Refusal)) return undefined;
  if (failure.reason === "TOKEN_REVOKED") return texts.signIn.revoked;
  if (failure.reason === "UNAUTHENTICATED") return texts.signIn.wrong;
  const isPlayers = ["TOKEN_EXPIRED", "PLAYER_BANNED", "GUESTS_NOT_ALLOWED"].includes(failure.reason);
  return isPlayers && !session.key ? texts.signIn.playersToken : undefined;
}

/** Says why a call failed, in a moderator's terms. If the key no longer works, it also signs out. */
export function handleFailure(failure: unknown): string {
  const problem = keyProblem(failure);
  if (problem && session.key) signOut(problem);
  if (!(failure instanceof Refusal)) return explain(failure);
  // Only the server's own message says which field or which limit it was.
  if (failure.reason === "INVALID_FIELD" || failure.reason === "TOO_LARGE") return failure.message;
  return texts.reasons[failure.reason] ?? explain(failure);
}
