import type { Refusal } from "./refusal.js";

const FIRST_WAIT_MS = 50;
const LONGEST_WAIT_MS = 1000;

/** Waits a little longer after each passing failure, for a limited time from the first. */
export class Patience {
  private failingSince: number | undefined;
  private waitMs = FIRST_WAIT_MS;

  constructor(private readonly limitMs: number) {}

  reset(): void {
    this.failingSince = undefined;
    this.waitMs = FIRST_WAIT_MS;
  }

  async waitOrThrow(refusal: Refusal): Promise<void> {
    this.failingSince ??= performance.now();
    if (!refusal.isPassing || performance.now() - this.failingSince >= this.limitMs) throw refusal;
    await new Promise((resolve) => setTimeout(resolve, this.waitMs * (0.5 + Math.random() / 2)));
    this.waitMs = Math.min(this.waitMs * 2, LONGEST_WAIT_MS);
  }
}

/** `crypto.randomUUID` is missing on a page served over plain HTTP. */
export function newRequestId(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (part) => part.toString(36)).join("-");
}
