import type { Refusal } from "./refusal.js";

const FIRST_WAIT_MS = 50;
const MAX_WAIT_MS = 1000;
// A refusal that asks for a longer wait than this is thrown to the caller instead of being retried.
const MAX_HINT_MS = 5000;

/** How long to wait, if the server asked for that. OVERLOADED is left out, so that a person hears of it at once. */
export function retryAfterMs({ reason, metadata }: Pick<Refusal, "metadata"> & { reason: string }): number | undefined {
  return reason === "RATE_LIMITED" || reason === "STORAGE_FULL" ? Number(metadata.retry_after_ms) || 0 : undefined;
}

export function shouldRetry(refusal: Refusal): boolean {
  return refusal.isRetryable || (retryAfterMs(refusal) ?? Number.POSITIVE_INFINITY) <= MAX_HINT_MS;
}

/** Exponential backoff with jitter. It gives up `limitMs` after the first failure, or when the signal aborts. */
export class Backoff {
  private failingSince: number | undefined;
  private waitMs = FIRST_WAIT_MS;

  constructor(
    private readonly limitMs: number,
    private readonly signal?: AbortSignal,
    private readonly mayRetry = shouldRetry,
  ) {}

  reset(): void {
    this.failingSince = undefined;
    this.waitMs = FIRST_WAIT_MS;
  }

  /** Waits before the next try, or throws the refusal if there should be none. */
  async waitOrThrow(refusal: Refusal): Promise<void> {
    this.failingSince ??= performance.now();
    const hintMs = retryAfterMs(refusal) ?? 0;
    if (!this.mayRetry(refusal) || performance.now() + hintMs - this.failingSince >= this.limitMs) throw refusal;
    await sleep(hintMs + this.waitMs * (0.5 + Math.random() / 2), this.signal);
    if (this.signal?.aborted) throw refusal;
    this.waitMs = Math.min(this.waitMs * 2, MAX_WAIT_MS);
  }
}

/** Resolves early if the signal aborts. */
function sleep(ms: number, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, ms);
    if (signal?.aborted) wake();
    else signal?.addEventListener("abort", wake);
  });
}

/** A random id. It avoids `crypto.randomUUID`, which is missing on a page served over plain HTTP. */
export function newRequestId(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (part) => part.toString(36)).join("-");
}
