import { expect, test } from "vitest";
import { Feed } from "../src/feed.js";
import type { ListFeedEventsResponse } from "../src/gen/inktable/v1/feed_pb.js";
import { Refusal, unavailable } from "../src/refusal.js";

/** Calls that get these answers in turn. `asked` has each call's cursor and wait. */
function scripted(...answers: unknown[]) {
  const asked: unknown[] = [];
  const list = async ({ cursor, waitMs }: { cursor: string; waitMs: number }) => {
    asked.push([cursor, waitMs]);
    const answer = answers.shift();
    if (answer instanceof Refusal) throw answer;
    return answer as ListFeedEventsResponse;
  };
  return { asked, list };
}

const page = (cursor: string, caughtUp: boolean, ...ids: string[]) => ({
  cursor,
  caughtUp,
  events: ids.map((id) => ({ id, cursor: `after ${id}` })),
});

test("the feed resumes from its page's cursor after an outage, and throws a final refusal", async () => {
  const expired = new Refusal({ reason: "CURSOR_EXPIRED", message: "" });
  const { list, asked } = scripted(page("1", false, "a"), unavailable(), page("2", true, "b"), expired);
  const feed = new Feed(list, {});
  const seen: string[][] = [];
  const reading = async () => {
    for await (const event of feed) seen.push([event.id, feed.cursor]);
  };
  await expect(reading()).rejects.toBe(expired);
  expect(seen).toEqual([
    ["a", "after a"],
    ["b", "after b"],
  ]);
  expect(asked).toEqual([
    ["", 0],
    ["1", 0],
    ["1", 0],
    ["2", 5000],
  ]);
});

test("an abort ends the loop with the cursor after the last event that it gave", async () => {
  const stop = new AbortController();
  const feed = new Feed(scripted(page("1", true, "a", "b")).list, { signal: stop.signal });
  for await (const _ of feed) stop.abort();
  expect(feed.cursor).toBe("after a");
});
