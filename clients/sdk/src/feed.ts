import type { FeedEvent, ListFeedEventsResponse } from "./gen/inktable/v1/feed_pb.js";
import { refusalOf } from "./refusal.js";
import { Backoff, maySucceedLater } from "./retry.js";

const WAIT_MS = 5000;

type ListPage = (request: {
  cursor: string;
  fromNow: boolean;
  types: string[];
  waitMs: number;
}) => Promise<ListFeedEventsResponse>;

export interface FeedOptions {
  /** Gives the events after this one. By default the feed starts at its oldest event. */
  cursor?: string;
  /** With no `cursor`, starts now. */
  fromNow?: boolean;
  /** Such as "game.ended". By default all that the key may see. */
  types?: string[];
  /** If false, the loop ends when it has caught up. */
  follow?: boolean;
  /** Ends the loop, once the call in progress is over. */
  signal?: AbortSignal;
}

/** The server's events, for `for await`. It gives each once and in order, and resumes by itself after any outage. */
export class Feed {
  /** It is past the latest event that was given. Store it once that is handled, to go on from there in a later run. */
  cursor: string;

  constructor(
    private readonly list: ListPage,
    private readonly options: FeedOptions,
  ) {
    this.cursor = options.cursor ?? "";
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<FeedEvent> {
    const { fromNow = false, types = [], follow = true, signal } = this.options;
    // A server that has never answered is given up on, like any call.
    let backoff = new Backoff(0);
    let waitMs = 0;
    while (!signal?.aborted) {
      let page: ListFeedEventsResponse;
      try {
        page = await this.list({ cursor: this.cursor, fromNow, types, waitMs });
      } catch (failure) {
        await backoff.waitOrThrow(refusalOf(failure)).catch((refusal) => {
          if (!signal?.aborted) throw refusal;
        });
        continue;
      }
      backoff = new Backoff(Number.POSITIVE_INFINITY, signal, maySucceedLater);
      for (const event of page.events) {
        if (signal?.aborted) return;
        this.cursor = event.cursor;
        yield event;
      }
      this.cursor = page.cursor;
      if (page.caughtUp && !follow) return;
      waitMs = page.caughtUp ? WAIT_MS : 0;
    }
  }
}
