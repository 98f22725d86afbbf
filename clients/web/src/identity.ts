import { Client, Refusal } from "@inktable/sdk";
import { recall, remember } from "./storage";

const PATIENCE_MS = 20_000;

/** A guest that the browser remembers. The table view is a guest of its own, so it is never sent a secret. */
class Guest {
  readonly client: Client;

  constructor(private readonly key: "token" | "table-token") {
    this.client = new Client(location.origin, { token: recall(key), patienceMs: PATIENCE_MS });
  }

  /** Does the work as this guest, signing in first if there is no token or the server no longer takes it. */
  async as<T>(name: string, work: (client: Client) => Promise<T>): Promise<T> {
    if (this.client.token) {
      try {
        return await work(this.client);
      } catch (failure) {
        if (!(failure instanceof Refusal && ["UNAUTHENTICATED", "TOKEN_EXPIRED"].includes(failure.reason)))
          throw failure;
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
