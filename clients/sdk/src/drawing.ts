import { type InkChunk, type InkKey, Tool } from "./gen/inktable/v1/ink_pb.js";

export interface StrokeStyle {
  /** 0xRRGGBB. */
  colour: number;
  /** From 1 to 512, in the canvas's units. */
  width: number;
  eraser?: boolean;
}

/** A line through points. A stroke of one point is a dot. */
export interface Stroke extends StrokeStyle {
  x: number[];
  y: number[];
  tMs: number[];
}

/** The strokes and clears that have not been undone, in order. Null stands for a clear. */
type History = (Stroke | null)[];

type Key = Pick<InkKey, "penEpoch" | "sequence">;

export function compare(a: Key, b: Key): number {
  return Number(a.penEpoch - b.penEpoch) || a.sequence - b.sequence;
}

/** What one canvas shows. Chunks may be added in any order, and more than once. */
export class Drawing {
  /** Points of your own open stroke that are not in a chunk yet. */
  wet: Pick<Stroke, "x" | "y" | "tMs"> = { x: [], y: [], tMs: [] };
  private readonly chunks: InkChunk[] = [];
  /** The history so far. A chunk out of order voids it until it is next read, so that many cost no more than one. */
  private applied: History | undefined = [];
  private readonly watchers = new Set<() => void>();

  /** The visible strokes, oldest first. A stroke stays the same object while it grows. */
  get strokes(): Stroke[] {
    return this.history.slice(this.history.lastIndexOf(null) + 1) as Stroke[];
  }

  /** Whether an undo would change anything. */
  get canUndo(): boolean {
    return this.history.length > 0;
  }

  /** Calls `changed` after each change. Returns the function that stops watching. */
  watch(changed: () => void): () => void {
    this.watchers.add(changed);
    return () => this.watchers.delete(changed);
  }

  notify(): void {
    for (const changed of this.watchers) changed();
  }

  add(chunk: InkChunk): void {
    const at = this.indexOf(chunk);
    const there = this.chunks[at];
    if (there && compare(there, chunk) === 0) return;
    this.chunks.splice(at, 0, chunk);
    if (there) this.applied = undefined;
    else if (this.applied) apply(this.applied, chunk);
    this.notify();
  }

  remove(key: Key): void {
    const at = this.indexOf(key);
    const there = this.chunks[at];
    if (!there || compare(there, key) !== 0) return;
    this.chunks.splice(at, 1);
    this.applied = undefined;
    this.notify();
  }

  reset(): void {
    this.chunks.length = 0;
    this.wet = { x: [], y: [], tMs: [] };
    this.applied = undefined;
    this.notify();
  }

  /** The index of the first chunk that is not before the key. */
  private indexOf(key: Key): number {
    let [low, high] = [0, this.chunks.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (compare(this.chunks[middle] as InkChunk, key) < 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  private get history(): History {
    if (!this.applied) {
      this.applied = [];
      for (const chunk of this.chunks) apply(this.applied, chunk);
    }
    return this.applied;
  }
}

function apply(history: History, { kind }: InkChunk): void {
  if (kind.case === "undo") history.pop();
  if (kind.case === "clear") history.push(null);
  if (kind.case !== "stroke") return;
  const { continues, x, y, tMs, colour, width, tool } = kind.value;
  let stroke = continues ? history.at(-1) : undefined;
  if (!stroke) {
    stroke = { colour, width, eraser: tool === Tool.ERASER, x: [], y: [], tMs: [] };
    history.push(stroke);
  }
  stroke.x.push(...x);
  stroke.y.push(...y);
  stroke.tMs.push(...tMs);
}
