import type { Refusal } from "./refusal.js";

const FIRST_WAIT_MS = 50;
const LONGEST_WAIT_MS = 1000;
// A refusal that asks for a longer wait is the caller's to deal with.
const LONGEST_HINT_MS = 5000;

/** How long to wait, if the server asked for that. OVERLOADED is left out, so that a person hears of it at once. */
export function retryAfterMs({ reason, metadata }: Pick<Refusal, "metadata"> & { reason: string }): number | undefined {
  return reason === "RATE_LIMITED" || reason === "STORAGE_FULL" ? Number(metadata.retry_after_ms) || 0 : undefined;
}

export function shouldRetry(refusal: Refusal): boolean {
  return refusal.isRetryable || (retryAfterMs(refusal) ?? Number.POSITIVE_INFINITY) <= LONGEST_HINT_MS;
}

/** Waits a little longer after each passing failure, for a limited time from the first. */
export class Backoff {
  private failingSince: number | undefined;
  private waitMs = FIRST_WAIT_MS;

  constructor(private readonly limitMs: number) {}

  reset(): void {
    this.failingSince = undefined;
    this.waitMs = FIRST_WAIT_MS;
  }

  async waitOrThrow(refusal: Refusal): Promise<void> {
    this.failingSince ??= performance.now();
    const hintMs = retryAfterMs(refusal) ?? 0;
    if (!shouldRetry(refusal) || performance.now() + hintMs - this.failingSince >= this.limitMs) throw refusal;
    await new Promise((resolve) => setTimeout(resolve, hintMs + this.waitMs * (0.5 + Math.random() / 2)));
    this.waitMs = Math.min(this.waitMs * 2, LONGEST_WAIT_MS);
  }
}

/** `crypto.randomUUID` is missing on a page served over plain HTTP. */
export function newRequestId(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (part) => part.toString(36)).join("-");
}
