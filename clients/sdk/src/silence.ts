export const SILENCE_MS = 2500;
const LONGEST_SILENCE_MS = 10_000;
const STEADY_MS = 10_000;

/**
 * How long a live channel may be silent before it is replaced. The limit doubles each time that it is exceeded, and is
 * `SILENCE_MS` again once messages have come steadily for a while. With a fixed limit, a client would never get through
 * to a server that is only slow, and would add to its load.
 */
export class SilenceLimit {
  ms = SILENCE_MS;
  private heardAt = performance.now();
  private steadySince = this.heardAt;

  noteExceeded(): void {
    this.ms = Math.min(this.ms * 2, LONGEST_SILENCE_MS);
  }

  noteMessage(): void {
    const now = performance.now();
    if (now - this.heardAt >= SILENCE_MS) this.steadySince = now;
    else if (now - this.steadySince >= STEADY_MS) this.ms = SILENCE_MS;
    this.heardAt = now;
  }
}
