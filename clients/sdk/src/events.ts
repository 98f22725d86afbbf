import type { Event } from "./gen/inktable/v1/game_pb.js";
import { Refusal, refusalOf } from "./refusal.js";
import { Backoff, maySucceedLater } from "./retry.js";

// At most this many updates are queued behind a backfill. Later ones merge into one range, which is backfilled too.
export const HELD_UPDATES = 256;

/** A game's versions after `afterVersion`, up to and including `untilVersion`, which is infinite for "to the end". */
export interface VersionRange {
  gameId: string;
  afterVersion: number;
  untilVersion: number;
}

export type FetchEvents = (gameId: string, afterVersion: number) => Promise<Event[]>;

interface Listener {
  event(event: Event, gameId: string): void;
  lost(refusal: Refusal, range: VersionRange): void;
  /** Called after each range, whether it was delivered or lost. */
  rangeDone(): void;
}

/** Delivers events once and in order. It backfills those that the live channel missed, and later ones wait for that. */
export class EventQueue {
  private readonly queue: { range: VersionRange; events: Event[] | undefined }[] = [];
  private readonly retrying = new AbortController();

  constructor(
    private readonly fetchEvents: FetchEvents,
    private readonly listener: Listener,
    private readonly retryForMs: number,
  ) {}

  /** Without `events`, the range is backfilled. Listeners are never called before this returns. */
  push(range: VersionRange, events?: Event[]): void {
    const last = this.queue.at(-1);
    if (this.queue.length >= HELD_UPDATES && last?.range.gameId === range.gameId) {
      last.range = { ...last.range, untilVersion: range.untilVersion };
      last.events = undefined;
    } else if (this.queue.push({ range, events }) === 1) {
      queueMicrotask(() => void this.drain());
    }
  }

  /** Makes every failure of a backfill final, so that no retry outlives the channel. */
  stopRetrying(): void {
    this.retrying.abort();
  }

  private async drain(): Promise<void> {
    // A range stays in the queue until it is done, which tells `push` that this loop is running.
    for (let next = this.queue[0]; next; next = this.queue[0]) {
      const { range } = next;
      const outcome = next.events ?? (await this.backfill(range));
      if (outcome instanceof Refusal) this.listener.lost(outcome, range);
      else {
        for (const event of outcome) {
          if (event.version > range.afterVersion && event.version <= range.untilVersion) {
            this.listener.event(event, range.gameId);
          }
        }
      }
      this.listener.rangeDone();
      this.queue.shift();
    }
  }

  /** Resolves with the events, or with the refusal that ended the tries. */
  private async backfill({ gameId, afterVersion }: VersionRange): Promise<Event[] | Refusal> {
    const backoff = new Backoff(this.retryForMs, this.retrying.signal, maySucceedLater);
    try {
      for (;;) {
        try {
          return await this.fetchEvents(gameId, afterVersion);
        } catch (failure) {
          await backoff.waitOrThrow(refusalOf(failure));
        }
      }
    } catch (failure) {
      return refusalOf(failure);
    }
  }
}
