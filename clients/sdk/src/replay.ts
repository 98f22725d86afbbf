import { create, toBinary } from "@bufbuild/protobuf";
import { type Archive, ArchiveError } from "./archive.js";
import type { Client } from "./client.js";
import { type Clock, clockAfter } from "./clock.js";
import type { Drawing } from "./drawing.js";
import type { Withheld } from "./gen/inktable/v1/content_pb.js";
import { type GameCommit, GameCommitSchema } from "./gen/inktable/v1/game_log_pb.js";
import { EventSchema } from "./gen/inktable/v1/game_pb.js";
import type { InkBatch } from "./gen/inktable/v1/ink_pb.js";
import type { Player } from "./gen/inktable/v1/player_pb.js";
import type { Frame } from "./gen/inktable/v1/replay_pb.js";
import { GameStatus, type Table } from "./gen/inktable/v1/table_pb.js";
import { Refusal } from "./refusal.js";
import { InkTimeline, type StoredChunk, type TimedMark } from "./timeline.js";
import { hideWithheld, nothingWithheld } from "./withheld.js";

const PLAY_BACK_BYTES = 192 * 1024;
const COMMITS_PER_PLAY_BACK = 500;
// An event that lists a whole round's moves can outgrow a request. A view shows only the latest items of such a list,
// so an event over this size is sent with only those.
const LARGE_EVENT_BYTES = 32 * 1024;
const LIST_ITEMS_PER_VIEW = 64;

type OnProgress = (frames: number) => void;

/** A whole game with its secrets shown, seekable to any time. Times are milliseconds since the game was created. */
export class Replay {
  /** One frame for each version. Frames share their unchanged parts, so treat them as read-only. */
  readonly frames: Frame[] = [];
  /** The game's players, by seat. */
  players: Player[] = [];
  /** By side, if a tournament's teams play it. */
  teamNames: string[] = [];
  /** What moderators have taken down from the game. The frames and the drawings already lack it. */
  withheld: Withheld = nothingWithheld();
  private readonly ink = new Map<number, StoredChunk[]>();
  private readonly timelines = new Map<number, InkTimeline>();
  private inkToken = "";
  private lastInkAtMs = 0n;

  private constructor(
    private readonly client: Client,
    readonly gameId: string,
  ) {}

  static async ofGame(client: Client, gameId: string, onProgress?: OnProgress): Promise<Replay> {
    const replay = new Replay(client, gameId);
    await replay.fetchMore(onProgress);
    return replay;
  }

  /** Loads an archive. Any server can make its frames, and is sent the events but neither the names nor the ink. */
  static async ofArchive(client: Client, archive: Archive, onProgress?: OnProgress): Promise<Replay> {
    const replay = new Replay(client, archive.gameId);
    const commits = archive.commits.map(forPlayBack);
    const sizes = commits.map((commit) => toBinary(GameCommitSchema, commit).length);
    for (let state: Uint8Array = new Uint8Array(); replay.frames.length < commits.length; ) {
      const start = replay.frames.length;
      let bytesLeft = PLAY_BACK_BYTES - state.length;
      const next = commits.slice(start, start + COMMITS_PER_PLAY_BACK).filter((_, index) => {
        bytesLeft -= sizes[start + index] as number;
        return bytesLeft >= 0 || index === 0;
      });
      const answer = await client.replays.playBack({ state, commits: next }).catch((failure) => {
        const refused = failure instanceof Refusal && ["INVALID_FIELD", "TOO_LARGE"].includes(failure.reason);
        throw refused ? new ArchiveError("damaged") : failure;
      });
      state = answer.state;
      replay.addFrames(answer.frames, onProgress);
    }
    replay.players = archive.players;
    replay.teamNames = archive.teamNames ?? [];
    replay.addInk(archive.ink);
    replay.withhold(archive.withheld);
    return replay;
  }

  get isOver(): boolean {
    return tableOf(this.frames.at(-1) as Frame).status === GameStatus.ENDED;
  }

  /** The game's length, or for a running game the length of what has been fetched. */
  get durationMs(): number {
    const lastMs = this.timeOf(this.frames.at(-1) as Frame);
    return this.isOver ? lastMs : Math.max(lastMs, this.timeOf({ atMs: this.lastInkAtMs }));
  }

  /** Adds what has happened since the last fetch, and drops what has been taken down. Calls must not overlap. */
  async fetchMore(onProgress?: OnProgress): Promise<void> {
    const { client, gameId } = this;
    for (let more = true; more; ) {
      const page = await client.replays.listFrames({ gameId, afterVersion: this.frames.length });
      this.players = page.players;
      this.teamNames = page.teamNames;
      this.addFrames(page.frames, onProgress);
      more = !!page.nextPageToken;
    }
    for (let more = true; more; ) {
      const page = await client.replays.listInkBatches({ gameId, pageToken: this.inkToken });
      this.addInk(page.batches);
      this.withhold(page.withheld);
      [this.inkToken, more] = [page.resumeToken, !!page.nextPageToken];
    }
  }

  timeOf({ atMs }: Pick<Frame | InkBatch, "atMs">): number {
    return Number(atMs - (this.frames[0] as Frame).atMs);
  }

  /** The frame that was current at a time. */
  frameAt(ms: number): Frame {
    let [low, high] = [0, this.frames.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.timeOf(this.frames[middle] as Frame) <= ms) low = middle;
      else high = middle - 1;
    }
    return this.frames[low] as Frame;
  }

  clockAt(ms: number): Clock {
    const frame = this.frameAt(ms);
    return clockAfter(frame.view?.clock, ms - this.timeOf(frame));
  }

  /** A canvas's drawing as at a time. Each call updates and returns the same `Drawing`, until more is fetched. */
  drawingAt(canvasId: number, ms: number): Drawing {
    const timeline = this.timelines.get(canvasId) ?? this.timelineOf(canvasId);
    this.timelines.set(canvasId, timeline);
    timeline.seek(ms);
    return timeline.drawing;
  }

  /** A canvas's strokes and clears that were never undone, in order and with their times. */
  marksOn(canvasId: number): TimedMark[] {
    return this.timelineOf(canvasId).marks;
  }

  private timelineOf(canvasId: number): InkTimeline {
    const canvasIn = (frame: Frame) => tableOf(frame).canvases.find((canvas) => canvas.id === canvasId);
    const opened = this.frames.findIndex(canvasIn);
    const closed = this.frames.find((frame, index) => index >= opened && !canvasIn(frame)?.open);
    const openedMs = this.timeOf(this.frames[Math.max(0, opened)] as Frame);
    return new InkTimeline(this.ink.get(canvasId) ?? [], openedMs, closed ? this.timeOf(closed) : this.durationMs);
  }

  /** Removes what was taken down after an earlier page had brought it. */
  private withhold(withheld: Withheld | undefined): void {
    if (!withheld) return;
    if (withheld.guessIds.length > this.withheld.guessIds.length) {
      Object.assign(this.frames, hideWithheld(this.frames, withheld));
    }
    for (const canvasId of withheld.canvasIds) this.ink.delete(canvasId);
    this.withheld = withheld;
  }

  private addFrames(frames: Frame[], onProgress: OnProgress | undefined): void {
    for (const frame of frames) this.frames.push(shareEqualParts(frame, this.frames.at(-1)));
    onProgress?.(this.frames.length);
  }

  private addInk(batches: InkBatch[]): void {
    for (const batch of batches) {
      if (batch.atMs > this.lastInkAtMs) this.lastInkAtMs = batch.atMs;
      for (const chunk of batch.chunks) {
        const stored = this.ink.get(chunk.canvasId) ?? [];
        stored.push({ chunk, storedMs: this.timeOf(batch) });
        this.ink.set(chunk.canvasId, stored);
      }
    }
    this.timelines.clear();
  }
}

export function tableOf(frame: Frame): Table {
  return frame.view?.public?.table as Table;
}

/** A copy of a commit with only what `PlayBack` reads. */
function forPlayBack({ version, atMs, events }: GameCommit): GameCommit {
  const copies = structuredClone(events);
  for (const { event } of copies) {
    if (event && toBinary(EventSchema, event).length > LARGE_EVENT_BYTES) keepLatestItems(event);
  }
  return create(GameCommitSchema, { version, atMs, events: copies });
}

/** Shortens every list in a message, in place. */
function keepLatestItems(value: unknown): void {
  if (Array.isArray(value)) value.splice(0, value.length - LIST_ITEMS_PER_VIEW);
  else if (typeof value === "object" && value) Object.values(value).forEach(keepLatestItems);
}

/** Reuses the earlier value's parts where they are equal. Otherwise a long game at a large table fills the memory. */
function shareEqualParts<T>(value: T, earlier: unknown): T {
  if (typeof value !== "object" || typeof earlier !== "object" || !value || !earlier) return value;
  const [now, before] = [value, earlier] as [Record<string, unknown>, Record<string, unknown>];
  const keys = Object.keys(now);
  let same = keys.length === Object.keys(before).length;
  // A full list of guesses drops its first item as it gains one, so its items are compared one place along.
  const shift = Array.isArray(value) && Array.isArray(earlier) && value[0]?.id && value[0].id === earlier[1]?.id;
  for (const key of keys) {
    now[key] = shareEqualParts(now[key], before[shift ? Number(key) + 1 : key]);
    same &&= now[key] === before[key];
  }
  return same ? (earlier as T) : value;
}
