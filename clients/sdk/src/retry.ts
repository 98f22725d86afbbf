import { ACCEPTED_LATER, type Refusal } from "./refusal.js";

const FIRST_WAIT_MS = 50;
// Waits stay short through a failover. In a longer outage they grow to a tenth of its length, so that the clients of
// a struggling server do not keep it down.
const FAILOVER_WAIT_MS = 1000;
const MAX_WAIT_MS = 5000;
const MAX_HINT_MS = 5000;

/** How long to wait, if the server asked for that. */
export function retryAfterMs({ reason, metadata }: Pick<Refusal, "metadata"> & { reason: string }): number | undefined {
  return ACCEPTED_LATER.includes(reason) ? Number(metadata.retry_after_ms) || 0 : undefined;
}

/** Whether to try again. This is the test for what nobody waits for, such as a reconnection. */
export function maySucceedLater(refusal: Refusal): boolean {
  return refusal.isRetryable;
}

/** A request's OVERLOADED, or a long wait, is thrown to its caller, so that a person hears of it at once. */
function shouldRetryRequest(refusal: Refusal): boolean {
  return maySucceedLater(refusal) && refusal.reason !== "OVERLOADED" && (retryAfterMs(refusal) ?? 0) <= MAX_HINT_MS;
}

/** Exponential backoff with jitter. It gives up `limitMs` after the first failure, or when the signal aborts. */
export class Backoff {
  private failingSince: number | undefined;
  private waitMs = FIRST_WAIT_MS;

  constructor(
    private readonly limitMs: number,
    private readonly signal?: AbortSignal,
    private readonly mayRetry = shouldRetryRequest,
  ) {}

  reset(): void {
    this.failingSince = undefined;
    this.waitMs = FIRST_WAIT_MS;
  }

  /** Waits before the next try, or throws the refusal if there should be none. */
  async waitOrThrow(refusal: Refusal): Promise<void> {
    this.failingSince ??= performance.now();
    const failingMs = performance.now() - this.failingSince;
    const hintMs = retryAfterMs(refusal) ?? 0;
    if (!this.mayRetry(refusal) || failingMs + hintMs >= this.limitMs) throw refusal;
    await sleep(hintMs + this.waitMs * (0.5 + Math.random() / 2), this.signal);
    if (this.signal?.aborted) throw refusal;
    this.waitMs = Math.min(this.waitMs * 2, Math.max(FAILOVER_WAIT_MS, failingMs / 10), MAX_WAIT_MS);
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
