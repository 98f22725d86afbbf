import { CANVAS_HEIGHT, CANVAS_WIDTH, type Drawing, type Stroke } from "@inktable/sdk";

const PAPER = "#fff";
// Other players' points arrive in bursts. Each frame shows a share of the backlog, so the pen seems to move evenly.
const CATCH_UP_MS = 90;
const MAX_POINTS_TO_PLAY = 300;

export function cssColour(colour: number): string {
  return `#${colour.toString(16).padStart(6, "0")}`;
}

/** Keeps a canvas element showing a drawing, at whatever size the element has. */
export class Painter {
  private readonly finished = document.createElement("canvas");
  /** The strokes that are already painted on the offscreen canvas `finished`. */
  private painted: Stroke[] = [];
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
    const width = Math.max(4, Math.round(this.canvas.clientWidth * Math.min(devicePixelRatio, 2)));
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
    this.painted = [];
  }

  private paintSoon(): void {
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      this.paint();
    });
  }

  private paint(): void {
    const strokes = this.drawing.strokes;
    if (this.painted.some((stroke, index) => stroke !== strokes[index]) || this.painted.length >= strokes.length)
      this.clearFinished();
    let left = this.advance(strokes.reduce((sum, stroke) => sum + stroke.x.length, 0));
    const context = this.canvas.getContext("2d") as CanvasRenderingContext2D;
    let latest: Stroke | undefined;
    for (const [index, stroke] of strokes.entries()) {
      if (index >= this.painted.length) {
        if (left < stroke.x.length || index === strokes.length - 1) {
          const { wet } = this.drawing;
          latest = { ...stroke, x: [...stroke.x.slice(0, left), ...wet.x], y: [...stroke.y.slice(0, left), ...wet.y] };
          break;
        }
        paintStroke(this.finished.getContext("2d") as CanvasRenderingContext2D, stroke);
        this.painted.push(stroke);
      }
      left = Math.max(0, left - stroke.x.length);
    }
    context.drawImage(this.finished, 0, 0, CANVAS_WIDTH, CANVAS_HEIGHT);
    if (latest) paintStroke(context, latest);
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

/** Paints a stroke as curves through the midpoints between samples, which rounds off the corners of sampling. */
function paintStroke(context: CanvasRenderingContext2D, { x, y, colour, width, eraser }: Stroke): void {
  const point = (index: number) => [x[index] as number, y[index] as number] as const;
  if (x.length === 0) return;
  context.fillStyle = context.strokeStyle = eraser ? PAPER : cssColour(colour);
  context.lineWidth = width;
  context.lineCap = context.lineJoin = "round";
  context.beginPath();
  context.arc(...point(0), width / 2, 0, 2 * Math.PI);
  context.fill();
  context.beginPath();
  context.moveTo(...point(0));
  for (let index = 1; index < x.length - 1; index++) {
    const [[hereX, hereY], [nextX, nextY]] = [point(index), point(index + 1)];
    context.quadraticCurveTo(hereX, hereY, (hereX + nextX) / 2, (hereY + nextY) / 2);
  }
  context.lineTo(...point(x.length - 1));
  context.stroke();
}
