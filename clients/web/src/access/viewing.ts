/** View-only links. Their tokens are kept by the id of what they show, apart from the browser's own identity. */

import { type Client, Refusal, type Viewable } from "@inktable/sdk";
import { useEffect, useState } from "preact/hooks";
import { clientFor, isBadToken } from "../identity";
import { readStored, removeStored } from "../storage";
import { endAfter } from "./rights";

type Thing = Extract<Viewable["kind"], { value: string }>;

/** A view-only link has expired or been revoked, which says nothing of the player's own token. */
export class DeadLink extends Refusal {
  constructor() {
    super({ reason: "TOKEN_REVOKED", message: "The view-only link no longer works." });
  }
}

export function viewTokenFor(id: string): string {
  return readStored(`view/${id}`);
}

export function forgetView(id: string): void {
  removeStored(`view/${id}`);
}

/** Runs work with the token of a link to this thing. If there is none that works, the browser's own way is tried. */
export async function asViewer<T>(id: string, work: (client: Client) => Promise<T>, own: () => Promise<T>): Promise<T> {
  const token = viewTokenFor(id);
  if (!token) return own();
  try {
    return await work(clientFor(token));
  } catch (failure) {
    if (!isBadToken(failure)) throw failure;
  }
  const result = await own().catch(() => Promise.reject(new DeadLink()));
  forgetView(id);
  return result;
}

export interface ViewToken {
  token: string;
  endsAt: Date;
}

/** Makes a view-only token. One who is a viewer of just this thing passes their own on. */
export async function viewToken(client: Client, kind: Thing): Promise<ViewToken> {
  if (client.token === viewTokenFor(kind.value)) {
    const own = await client.players.getToken();
    if (own.rights?.view?.kind.value === kind.value) return { token: client.token, endsAt: endAfter(own) };
  }
  const made = await client.players.createViewToken({ view: { kind } });
  return { token: made.token, endsAt: endAfter(made) };
}

/** The outcome of `make`, once it has one. It is called only if it is `needed`. */
export function useViewToken(needed: boolean, make: () => Promise<ViewToken>): { made?: ViewToken; failure?: unknown } {
  const [outcome, setOutcome] = useState({});
  useEffect(() => {
    if (needed)
      make().then(
        (made) => setOutcome({ made }),
        (failure) => setOutcome({ failure }),
      );
  }, [needed]);
  return outcome;
}
