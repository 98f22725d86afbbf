/** Makes the files that the gallery saves. Each drawing is a card, with its words above and its wrong guesses below. */

import { Felt } from "../../animation/felt";
import { GifWriter } from "../../animation/gif";
import type { OnProgress } from "../../animation/SaveFile";
import { breathe, Tracer } from "../../animation/tracer";
import { texts } from "../texts";
import type { Exhibit } from "./exhibits";

// In a card's own units.
const CARD = { width: 600, margin: 10, padding: 30 };
const PAPER = { x: 30, y: 84, width: 540, height: 405 };
// Where the lines under the paper are.
const LINES = { drawer: 518, label: 556, guesses: 588, step: 36, below: 42 };
const FOOTER = 40;
// Safari makes no canvas of more than about 16 million pixels.
const WIDEST_PICTURE = 2700;
const PICTURE_SCALE = 1.8;
const ANIMATION_SCALE = 0.8;
const FRAMES = { alone: 24, amongOthers: 8 };
const [FRAME_MS, FINISHED_MS, COVER_MS] = [100, 2500, 800];

/** A PNG with all the cards in a grid. */
export async function picture(exhibits: Exhibit[], footer: string, onProgress: OnProgress): Promise<Blob> {
  const columns = Math.ceil(Math.sqrt(exhibits.length));
  const scale = Math.min(PICTURE_SCALE, WIDEST_PICTURE / (columns * CARD.width));
  const sheet = await Sheet.create(exhibits, columns, Math.ceil(exhibits.length / columns), scale, footer);
  for (const [index, exhibit] of exhibits.entries()) {
    const tracer = sheet.tracerFor(exhibit);
    await tracer.paintTo(1);
    sheet.paintCard(index, exhibit, tracer.canvas, true);
    onProgress((index + 1) / exhibits.length);
    await breathe();
  }
  return new Promise((resolve, reject) =>
    sheet.context.canvas.toBlob((blob) => (blob ? resolve(blob) : reject(new Error("The picture is too large.")))),
  );
}

/** A looping GIF in which each card is drawn stroke by stroke, and then gets its wrong guesses. */
export async function animation(exhibits: Exhibit[], footer: string, onProgress: OnProgress): Promise<Blob> {
  const sheet = await Sheet.create(exhibits, 1, 1, ANIMATION_SCALE, footer);
  const gif = new GifWriter(sheet.context);
  const addFrame = async (exhibit: Exhibit, tracer: Tracer, share: number, ms: number) => {
    await tracer.paintTo(share);
    sheet.paintCard(0, exhibit, tracer.canvas, share === 1);
    gif.addFrame(ms);
    await breathe();
  };
  const frames = exhibits.length === 1 ? FRAMES.alone : FRAMES.amongOthers;
  for (const [index, exhibit] of exhibits.entries()) {
    // An app that shows only the first frame must not show blank paper.
    if (index === 0) await addFrame(exhibit, sheet.tracerFor(exhibit), 1, COVER_MS);
    const tracer = sheet.tracerFor(exhibit);
    for (let frame = 1; frame <= frames; frame++) {
      await addFrame(exhibit, tracer, frame / frames, frame === frames ? FINISHED_MS : FRAME_MS);
      onProgress((index + frame / frames) / exhibits.length);
    }
  }
  return gif.finish();
}

/** Cards on the felt. */
class Sheet extends Felt {
  private constructor(
    private readonly cardHeight: number,
    private readonly columns: number,
    rows: number,
    private readonly scale: number,
    footer: string,
  ) {
    const footerScale = Math.sqrt(columns);
    const [width, height] = [columns * CARD.width, rows * cardHeight + FOOTER * footerScale];
    super(width, height, scale);
    this.write(footer, width / 2, height - (FOOTER * footerScale + CARD.margin) / 2, 22 * footerScale, "on-felt");
  }

  static async create(
    exhibits: Exhibit[],
    columns: number,
    rows: number,
    scale: number,
    footer: string,
  ): Promise<Sheet> {
    await document.fonts.ready;
    const most = Math.max(...exhibits.map(({ guesses }) => guesses.length));
    const lastLine = most > 0 ? LINES.guesses + (most - 1) * LINES.step : LINES.drawer;
    return new Sheet(lastLine + LINES.below, columns, rows, scale, footer);
  }

  tracerFor(exhibit: Exhibit): Tracer {
    return new Tracer(document.createElement("canvas"), exhibit.strokes, Math.round(PAPER.width * this.scale));
  }

  paintCard(index: number, exhibit: Exhibit, paper: HTMLCanvasElement, withGuesses: boolean): void {
    const { context } = this;
    const middle = CARD.width / 2;
    context.save();
    context.translate((index % this.columns) * CARD.width, Math.floor(index / this.columns) * this.cardHeight);
    this.setColour("felt");
    context.fillRect(0, 0, CARD.width, this.cardHeight);
    this.setColour("card");
    context.beginPath();
    context.roundRect(CARD.margin, CARD.margin, CARD.width - 2 * CARD.margin, this.cardHeight - 2 * CARD.margin, 20);
    context.fill();
    this.write(exhibit.title, middle, 48, 42, "ink");
    context.fillRect(PAPER.x - 3, PAPER.y - 3, PAPER.width + 6, PAPER.height + 6);
    context.drawImage(paper, PAPER.x, PAPER.y, PAPER.width, PAPER.height);
    const guesses = withGuesses ? exhibit.guesses : [];
    this.write(texts.drawnBy(exhibit.author.name), middle, LINES.drawer, 26, "ink");
    if (guesses.length > 0) this.write(texts.takenFor, middle, LINES.label, 20, "muted");
    for (const [line, { text, names }] of guesses.entries()) {
      const by = names.length > 0 ? ` (${texts.names(names)})` : "";
      this.write(texts.quoted(text) + by, middle, LINES.guesses + LINES.step * line, 28, "pink");
    }
    context.restore();
  }

  private write(text: string, x: number, y: number, size: number, colour: string): void {
    this.writeWithin((x - CARD.padding) * 2, text, x, y, size, colour);
  }
}
