import { CANVAS_HEIGHT, CANVAS_WIDTH, type Stroke } from "@inktable/sdk";
import { Marker, PAPER } from "../canvas/marker";

// About a frame's work on a slow phone.
const POINTS_PER_TASK = 512;
const MIN_LINE_PX = 2.5;

/** Lets the page paint and take input. A timer would crawl while the tab is hidden, and a message does not. */
export function breathe(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(undefined);
  });
}

/**
 * Paints finished strokes in their order, a few points at a time, so that even a full canvas freezes nothing. Null stands
 * for a clear, which counts as one point.
 */
export class Tracer {
  private readonly context: CanvasRenderingContext2D;
  private readonly points: number;
  private painted = 0;
  private index = 0;
  private marker: Marker | undefined;
  private isStopped = false;

  constructor(
    readonly canvas: HTMLCanvasElement,
    private readonly strokes: (Stroke | null)[],
    width: number,
  ) {
    [canvas.width, canvas.height] = [width, Math.round((width * CANVAS_HEIGHT) / CANVAS_WIDTH)];
    this.context = canvas.getContext("2d", { willReadFrequently: true }) as CanvasRenderingContext2D;
    this.context.scale(canvas.width / CANVAS_WIDTH, canvas.height / CANVAS_HEIGHT);
    this.clear();
    this.points = strokes.reduce((sum, stroke) => sum + (stroke?.x.length ?? 1), 0);
  }

  /** Paints on until a share of all the points, from 0 to 1, is there. Calls must not overlap. */
  paintTo(share: number): Promise<void> {
    return this.paintPoints(Math.ceil(this.points * Math.min(1, share)));
  }

  /** Paints on until this many points are there. */
  async paintPoints(goal: number): Promise<void> {
    while (this.painted < goal && !this.isStopped) {
      this.paint(Math.min(goal, this.painted + POINTS_PER_TASK));
      if (this.painted === goal) return;
      // A browser only records the calls. Reading a pixel makes it paint them now, and not all in one long task.
      this.context.getImageData(0, 0, 1, 1);
      await breathe();
    }
  }

  /** Paints all that is left, spread over a time. */
  async play(overMs: number): Promise<void> {
    const began = performance.now();
    while (this.painted < this.points && !this.isStopped) {
      if (overMs > 0) await new Promise(requestAnimationFrame);
      await this.paintTo(overMs > 0 ? (performance.now() - began) / overMs : 1);
    }
  }

  stop(): void {
    this.isStopped = true;
  }

  private clear(): void {
    this.context.fillStyle = PAPER;
    this.context.fillRect(0, 0, CANVAS_WIDTH, CANVAS_HEIGHT);
  }

  private paint(goal: number): void {
    while (this.painted < goal) {
      const stroke = this.strokes[this.index];
      if (!stroke) {
        this.clear();
        [this.painted, this.index] = [this.painted + 1, this.index + 1];
        continue;
      }
      this.marker ??= new Marker(stroke, (MIN_LINE_PX * CANVAS_WIDTH) / this.canvas.width);
      const from = this.marker.count;
      const to = Math.min(stroke.x.length, from + goal - this.painted);
      this.marker.extend(this.context, stroke, from, to);
      this.painted += to - from;
      if (to === stroke.x.length) {
        this.marker.lift(this.context);
        [this.marker, this.index] = [undefined, this.index + 1];
      }
    }
  }
}
