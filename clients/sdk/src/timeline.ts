import { compare, Drawing, type Stroke } from "./drawing.js";
import { type InkChunk, Tool } from "./gen/inktable/v1/ink_pb.js";

export interface StoredChunk {
  chunk: InkChunk;
  storedMs: number;
}

/** A stroke with the time of each of its points, or a clear, which has no stroke and one time. */
export interface TimedMark {
  stroke: Stroke | null;
  atMs: number[];
}

/** One point of a chunk, or the whole of an undo or a clear. */
interface Step {
  chunk: InkChunk;
  point: number;
  atMs: number;
}

/** One canvas's ink on a timeline. `drawing` shows the ink as at the time last passed to `seek`. */
export class InkTimeline {
  readonly drawing = new Drawing();
  private readonly steps: Step[];
  private shown = 0;

  /** Chunks may come in any order, and more than once. The canvas was open between the two times. */
  constructor(stored: StoredChunk[], openedMs: number, closedMs: number) {
    this.steps = timed(stored, closedMs);
    // A script can send a stroke faster than its points claim, which would date it before its canvas.
    const [firstMs, lastMs] = [this.steps[0]?.atMs ?? openedMs, Math.max(openedMs, this.steps.at(-1)?.atMs ?? 0)];
    if (firstMs >= openedMs) return;
    for (const step of this.steps)
      step.atMs = lastMs - ((lastMs - step.atMs) / (lastMs - firstMs)) * (lastMs - openedMs);
  }

  /** The strokes and clears that were never undone, in order. */
  get marks(): TimedMark[] {
    const marks: TimedMark[] = [];
    for (const step of this.steps) {
      const kind = pointOf(step);
      if (kind.case === "undo") marks.pop();
      if (kind.case === "clear") marks.push({ stroke: null, atMs: [step.atMs] });
      if (kind.case !== "stroke") continue;
      const { continues, x, y, tMs, colour, width, tool } = kind.value;
      if (!continues || !marks.at(-1)?.stroke) {
        marks.push({ stroke: { colour, width, eraser: tool === Tool.ERASER, x: [], y: [], tMs: [] }, atMs: [] });
      }
      const { stroke, atMs } = marks.at(-1) as TimedMark;
      stroke?.x.push(...x);
      stroke?.y.push(...y);
      stroke?.tMs.push(...tMs);
      atMs.push(step.atMs);
    }
    return marks;
  }

  seek(ms: number): void {
    if ((this.steps[this.shown - 1]?.atMs ?? ms) > ms) {
      this.drawing.reset();
      this.shown = 0;
    }
    for (let step = this.steps[this.shown]; step && step.atMs <= ms; step = this.steps[++this.shown]) {
      this.drawing.add({ ...step.chunk, penEpoch: 0n, sequence: this.shown, kind: pointOf(step) });
    }
  }
}

function pointOf({ chunk: { kind }, point }: Step): InkChunk["kind"] {
  if (kind.case !== "stroke") return kind;
  const [x, y, tMs] = [kind.value.x, kind.value.y, kind.value.tMs].map((all) => [all[point] ?? 0]);
  const value = { ...kind.value, x, y, tMs, continues: kind.value.continues || point > 0 };
  return { case: "stroke", value } as InkChunk["kind"];
}

/**
 * Dates each point. A stroke records its points' pace but not when it began, so it is placed as late as possible:
 * no point comes after its chunk was stored, after the next stroke began, or after the canvas closed.
 */
function timed(stored: StoredChunk[], closedMs: number): Step[] {
  const ordered = [...stored].sort((a, b) => compare(a.chunk, b.chunk) || a.storedMs - b.storedMs);
  const strokes: { steps: Step[]; latestStartMs: number }[] = [];
  for (const [index, { chunk, storedMs }] of ordered.entries()) {
    const before = ordered[index - 1]?.chunk;
    if (before && compare(before, chunk) === 0) continue;
    const part = chunk.kind.case === "stroke" ? chunk.kind.value : undefined;
    let stroke = part?.continues ? strokes.at(-1) : undefined;
    if (!stroke) {
      stroke = { steps: [], latestStartMs: storedMs };
      strokes.push(stroke);
    }
    for (let point = 0; point < (part?.x.length ?? 1); point++) {
      const atMs = Math.max(part?.tMs[point] ?? 0, stroke.steps.at(-1)?.atMs ?? 0);
      stroke.steps.push({ chunk, point, atMs });
      stroke.latestStartMs = Math.min(stroke.latestStartMs, storedMs - atMs);
    }
  }
  let startMs = closedMs;
  for (const { steps, latestStartMs } of [...strokes].reverse()) {
    startMs = Math.min(latestStartMs, startMs - (steps.at(-1)?.atMs ?? 0));
    for (const step of steps) step.atMs += startMs;
  }
  return strokes.flatMap((stroke) => stroke.steps);
}
