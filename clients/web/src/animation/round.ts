/** A round's drawings, growing side by side. The command's `gif_gallery.py` keeps the same pace. */

import type { TimedMark } from "@inktable/sdk";
import { Felt } from "./felt";
import { GifWriter } from "./gif";
import type { OnProgress } from "./SaveFile";
import { breathe, Tracer } from "./tracer";

const [FRAME_MS, MOST_FRAMES, COVER_MS, FINISHED_MS] = [100, 120, 500, 4000];
// A longer time in which nobody draws, such as a pause, is cut to this.
const LONGEST_LULL_MS = 2000;
// In pixels. The paper's width goes by the number of columns.
const PAPER_WIDTHS = [640, 480, 320];
const [GAP, PADDING, LINE, FOOTER] = [12, 10, 40, 36];

export interface Panel {
  drawer: string;
  words: string;
  marks: TimedMark[];
  /** Why the drawing is not shown, if it is not. */
  veil?: string;
}

/** A looping GIF. The drawers are named throughout, and the words come with the last frame. */
export async function roundAnimation(panels: Panel[], footer: string, onProgress: OnProgress): Promise<Blob> {
  await document.fonts.ready;
  const sheet = new RoundSheet(panels, footer);
  const gif = new GifWriter(sheet.context);
  const times = panels.map(({ marks }) => marks.flatMap(({ atMs }) => atMs));
  const moments = frameTimes(times.flat());
  const newTracers = () =>
    panels.map(({ marks }) => {
      const strokes = marks.map(({ stroke }) => stroke);
      return new Tracer(document.createElement("canvas"), strokes, sheet.paperWidth);
    });
  const addFrame = async (tracers: Tracer[], atMs: number, durationMs: number, share: number) => {
    for (const [index, tracer] of tracers.entries()) {
      onProgress(share);
      await tracer.paintPoints((times[index] as number[]).findLastIndex((ms) => ms <= atMs) + 1);
      sheet.paintPaper(index, tracer.canvas);
      await breathe();
    }
    gif.addFrame(durationMs);
  };
  // An app that shows only the first frame must not show blank paper.
  await addFrame(newTracers(), Infinity, COVER_MS, 0);
  const tracers = newTracers();
  for (const [index, atMs] of moments.entries()) await addFrame(tracers, atMs, FRAME_MS, (index + 1) / moments.length);
  sheet.writeWords();
  gif.addFrame(FINISHED_MS);
  return gif.finish();
}

/** The time that each frame shows, given those of all the points. The last one is the last point's. */
export function frameTimes(pointTimes: number[]): number[] {
  const times = Float64Array.from(pointTimes).sort();
  const lullBefore = (index: number) =>
    Math.min(LONGEST_LULL_MS, (times[index] as number) - (times[Math.max(0, index - 1)] as number));
  const lengthMs = times.reduce((sum, _, index) => sum + lullBefore(index), 0);
  const stepMs = Math.max(FRAME_MS, lengthMs / (MOST_FRAMES - 1));
  const moments: number[] = [];
  let playedMs = 0;
  for (let index = 1; index < times.length; index++) {
    playedMs += lullBefore(index);
    while (moments.length * stepMs < playedMs && moments.length < MOST_FRAMES - 1) {
      moments.push(times[index - 1] as number);
    }
  }
  return [...moments, times.at(-1) ?? 0];
}

/** A card for each panel, with the drawer above the paper and room for the words below. */
class RoundSheet extends Felt {
  readonly paperWidth: number;
  private readonly paperHeight: number;
  /** Each card's top left corner. */
  private readonly corners: [number, number][];

  constructor(
    private readonly panels: Panel[],
    footer: string,
  ) {
    const columns = panels.length === 4 ? 2 : Math.min(panels.length, PAPER_WIDTHS.length);
    const paperWidth = PAPER_WIDTHS[columns - 1] as number;
    const paperHeight = (paperWidth * 3) / 4;
    const [cardWidth, cardHeight] = [paperWidth + 2 * PADDING, paperHeight + 2 * LINE];
    const width = GAP + columns * (cardWidth + GAP);
    const height = Math.ceil(panels.length / columns) * (cardHeight + GAP) + FOOTER;
    super(width, height);
    [this.paperWidth, this.paperHeight] = [paperWidth, paperHeight];
    this.corners = panels.map((_, index) => [
      GAP + (index % columns) * (cardWidth + GAP),
      GAP + Math.floor(index / columns) * (cardHeight + GAP),
    ]);
    this.writeWithin(width - 2 * GAP, footer, width / 2, height - FOOTER / 2, 20, "on-felt");
    for (const [index, [left, top]] of this.corners.entries()) {
      const { drawer, veil } = panels[index] as Panel;
      this.setColour("card");
      this.context.beginPath();
      this.context.roundRect(left, top, cardWidth, cardHeight, 14);
      this.context.fill();
      this.write(index, drawer, LINE / 2, "ink");
      if (veil) this.write(index, veil, cardHeight / 2, "muted");
      else this.context.fillRect(left + PADDING - 2, top + LINE - 2, paperWidth + 4, paperHeight + 4);
    }
  }

  paintPaper(index: number, paper: HTMLCanvasElement): void {
    const [left, top] = this.corners[index] as [number, number];
    if (!this.panels[index]?.veil) this.context.drawImage(paper, left + PADDING, top + LINE);
  }

  writeWords(): void {
    for (const [index, { words }] of this.panels.entries()) {
      this.write(index, words, this.paperHeight + 1.5 * LINE + 1, "pink");
    }
  }

  private write(index: number, text: string, y: number, colour: string): void {
    const [left, top] = this.corners[index] as [number, number];
    this.writeWithin(this.paperWidth, text, left + PADDING + this.paperWidth / 2, top + y, 26, colour);
  }
}
