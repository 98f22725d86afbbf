import { CANVAS_HEIGHT, CANVAS_WIDTH, type Drawing, type Stroke } from "@inktable/sdk";
import { Marker, PAPER, POINTS_PER_PATH } from "./marker";

// In a thumbnail, a line at its true width would be a faint hair.
const [THUMBNAIL_PX, MIN_LINE_PX] = [256, 1.6];
// Other players' points arrive in bursts. Each frame shows a share of the backlog, so the pen seems to move evenly.
const CATCH_UP_MS = 90;
const MAX_POINTS_TO_PLAY = 300;

/** Keeps a canvas element showing a drawing, at whatever size the element has. */
export class Painter {
  private readonly finished = document.createElement("canvas");
  /** The strokes that are already painted on the offscreen canvas `finished`. */
  private painted: Stroke[] = [];
  /** The next stroke, whose first points are on `finished` too. So a frame costs little, however long the stroke. */
  private growing: { stroke: Stroke; marker: Marker } | undefined;
  private minWidth = 0;
  private shownPoints = Number.POSITIVE_INFINITY;
  private frame = 0;
  private paintedAt = 0;
  private readonly resizes = new ResizeObserver(() => this.resize());
  private readonly unwatch: () => void;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly drawing: Drawing,
    private readonly own: boolean,
  ) {
    this.unwatch = drawing.watch(() => this.paintSoon());
    this.resizes.observe(canvas);
  }

  stop(): void {
    this.unwatch();
    this.resizes.disconnect();
    cancelAnimationFrame(this.frame);
  }

  private resize(): void {
    const { clientWidth } = this.canvas;
    const width = Math.max(4, Math.round(clientWidth * Math.min(devicePixelRatio, 2)));
    this.minWidth = clientWidth > 0 && clientWidth < THUMBNAIL_PX ? (MIN_LINE_PX * CANVAS_WIDTH) / clientWidth : 0;
    for (const each of [this.canvas, this.finished]) {
      each.width = width;
      each.height = Math.round((width * CANVAS_HEIGHT) / CANVAS_WIDTH);
      each.getContext("2d")?.scale(each.width / CANVAS_WIDTH, each.height / CANVAS_HEIGHT);
    }
    this.clearFinished();
    this.paint();
  }

  private clearFinished(): void {
    const context = this.finished.getContext("2d") as CanvasRenderingContext2D;
    context.fillStyle = PAPER;
    context.fillRect(0, 0, CANVAS_WIDTH, CANVAS_HEIGHT);
    [this.painted, this.growing] = [[], undefined];
  }

  private paintSoon(): void {
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      this.paint();
    });
  }

  private paint(): void {
    const { strokes, wet } = this.drawing;
    const begun = this.growing ? [...this.painted, this.growing.stroke] : this.painted;
    if (begun.some((stroke, index) => stroke !== strokes[index])) this.clearFinished();
    let left = this.advance(strokes.reduce((sum, stroke) => sum + stroke.x.length, 0));
    const finished = this.finished.getContext("2d") as CanvasRenderingContext2D;
    for (const [index, stroke] of strokes.entries()) {
      if (index >= this.painted.length) {
        this.growing ??= { stroke, marker: new Marker(stroke, this.minWidth) };
        const { marker } = this.growing;
        const isWhole = left >= stroke.x.length && index < strokes.length - 1;
        // Whole paths only, so that the edges look the same however the points arrived.
        marker.extend(finished, stroke, marker.count, isWhole ? stroke.x.length : left - (left % POINTS_PER_PATH));
        if (!isWhole) break;
        marker.lift(finished);
        this.painted.push(stroke);
        this.growing = undefined;
      }
      left = Math.max(0, left - stroke.x.length);
    }
    const context = this.canvas.getContext("2d") as CanvasRenderingContext2D;
    context.drawImage(this.finished, 0, 0, CANVAS_WIDTH, CANVAS_HEIGHT);
    if (!this.growing) return;
    const tip = this.growing.marker.copy();
    tip.extend(context, this.growing.stroke, tip.count, left);
    tip.extend(context, wet, 0, wet.x.length);
    tip.lift(context);
  }

  /** How many points to show in this frame. */
  private advance(points: number): number {
    const [waiting, now] = [points - this.shownPoints, performance.now()];
    const passedMs = Math.min(now - this.paintedAt, 32);
    this.paintedAt = now;
    if (this.own || waiting < 1 || waiting > MAX_POINTS_TO_PLAY) {
      this.shownPoints = points;
    } else {
      this.shownPoints += Math.max((waiting * passedMs) / CATCH_UP_MS, 0.5);
      this.paintSoon();
    }
    return Math.floor(this.shownPoints);
  }
}
