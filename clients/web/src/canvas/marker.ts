/**
 * A felt marker's line: full where the pen lands or lingers, and thinner where it hurries. A point's width depends
 * only on the points before it, so a stroke that arrives in chunks is painted piece by piece and never changes after.
 * The Python SDK's `pictures.py` paints the same line.
 */

import type { Stroke, StrokeStyle } from "@inktable/sdk";

export const PAPER = "#fff";
// The line thins in steps too small to see. It is thinnest from about 9 units a millisecond.
const [STEPS, SHARE_PER_STEP, STEPS_PER_SPEED] = [14, 0.03, 1.5];
// A browser takes far longer over one long path that crosses itself than over many short ones.
export const POINTS_PER_PATH = 64;

export type Points = Pick<Stroke, "x" | "y" | "tMs">;

export function cssColour(colour: number): string {
  return `#${colour.toString(16).padStart(6, "0")}`;
}

/** Paints one stroke as curves through the midpoints between samples, which rounds off the corners of sampling. */
export class Marker {
  /** How many points it has been given. */
  count = 0;
  private last = { x: 0, y: 0 };
  private paintedTo = this.last;
  private step = 0;
  /** The way that the pen has come since its speed was last measured, and the time of that. */
  private travelled = 0;
  private measuredAtMs = 0;

  constructor(
    private readonly style: StrokeStyle,
    private readonly minWidth: number,
  ) {}

  copy(): Marker {
    return Object.assign(new Marker(this.style, this.minWidth), this);
  }

  extend(context: CanvasRenderingContext2D, points: Points, from: number, to: number): void {
    this.beginPath(context);
    for (let index = from; index < to; index++) {
      const point = { x: points.x[index] as number, y: points.y[index] as number };
      const [{ last, step }, tMs] = [this, points.tMs[index] ?? 0];
      if (this.count === 0) {
        this.land(context, point, tMs);
      } else {
        this.travel(Math.sqrt((point.x - last.x) ** 2 + (point.y - last.y) ** 2), tMs);
        if (this.step !== step || this.count % POINTS_PER_PATH === 0) {
          context.stroke();
          this.beginPath(context);
        }
      }
      if (this.count > 1) {
        this.paintedTo = { x: (last.x + point.x) / 2, y: (last.y + point.y) / 2 };
        context.quadraticCurveTo(last.x, last.y, this.paintedTo.x, this.paintedTo.y);
      }
      this.last = point;
      this.count++;
    }
    context.stroke();
  }

  /** Paints the last straight piece, from the end of the curves to the latest point. */
  lift(context: CanvasRenderingContext2D): void {
    if (this.count < 2) return;
    this.beginPath(context);
    context.lineTo(this.last.x, this.last.y);
    context.stroke();
  }

  private land(context: CanvasRenderingContext2D, point: { x: number; y: number }, tMs: number): void {
    [this.paintedTo, this.measuredAtMs] = [point, tMs];
    context.beginPath();
    context.arc(point.x, point.y, context.lineWidth / 2, 0, 2 * Math.PI);
    context.fill();
    this.beginPath(context);
  }

  /** Every half a width, the line takes one step towards the width for the pen's speed. An eraser keeps its width. */
  private travel(distance: number, tMs: number): void {
    this.travelled += distance;
    if (this.style.eraser || this.travelled < this.style.width / 2 || tMs <= this.measuredAtMs) return;
    const wanted = Math.min(STEPS, Math.floor((STEPS_PER_SPEED * this.travelled) / (tMs - this.measuredAtMs)));
    this.step += Math.sign(wanted - this.step);
    [this.travelled, this.measuredAtMs] = [0, tMs];
  }

  private beginPath(context: CanvasRenderingContext2D): void {
    const { colour, width, eraser } = this.style;
    context.fillStyle = context.strokeStyle = eraser ? PAPER : cssColour(colour);
    context.lineWidth = Math.max(this.minWidth, width * (1 - SHARE_PER_STEP * this.step));
    context.lineCap = context.lineJoin = "round";
    context.beginPath();
    context.moveTo(this.paintedTo.x, this.paintedTo.y);
  }
}
