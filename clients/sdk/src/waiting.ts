import { type Refusal, unavailable } from "./refusal.js";

export type Truthy<T> = Exclude<T, false | 0 | 0n | "" | null | undefined>;

/**
 * Resolves with the condition's first truthy value, and rejects if the channel closes first.
 * Until then it keeps a check in `waiters`, which the channel calls whenever the condition may have changed.
 */
export function waitOnChannel<T>(
  channel: { readonly status: string; readonly failure: Refusal | undefined },
  waiters: Set<() => void>,
  condition: () => T,
): Promise<Truthy<T>> {
  return new Promise((resolve, reject) => {
    const check = () => {
      const value = condition();
      if (value) resolve(value as Truthy<T>);
      else if (channel.status === "closed") reject(channel.failure ?? unavailable());
      else return;
      waiters.delete(check);
    };
    waiters.add(check);
    check();
  });
}
