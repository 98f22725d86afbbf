import { applyPalette, GIFEncoder, quantize } from "gifenc";

const COLOURS = 63;
const KEEP_FRAME = 1;

/**
 * Records a canvas as a looping GIF. A frame holds only the pixels that changed, and the rest of it is transparent.
 * That keeps a drawing's file small, and lets each frame have a palette of its own without any flicker.
 */
export class GifWriter {
  private readonly encoder = GIFEncoder();
  private previous: Uint32Array | undefined;

  constructor(private readonly context: CanvasRenderingContext2D) {}

  /** Adds what the canvas shows now. A GIF counts time in steps of 10 ms. */
  addFrame(durationMs: number): void {
    const { width, height } = this.context.canvas;
    const pixels = new Uint32Array(this.context.getImageData(0, 0, width, height).data.buffer);
    // The first pixel always counts as changed, so that the palette is never empty.
    const [places, colours] = [new Uint32Array(pixels.length), new Uint32Array(pixels.length)];
    let count = 0;
    for (let place = 0; place < pixels.length; place++) {
      if (place === 0 || pixels[place] !== this.previous?.[place]) {
        places[count] = place;
        colours[count++] = pixels[place] as number;
      }
    }
    const changed = new Uint8Array(colours.slice(0, count).buffer);
    const palette = quantize(changed, COLOURS);
    const indexes = applyPalette(changed, palette);
    const frame = new Uint8Array(pixels.length).fill(palette.length);
    for (let index = 0; index < count; index++) frame[places[index] as number] = indexes[index] as number;
    this.encoder.writeFrame(frame, width, height, {
      palette: [...palette, [0, 0, 0]],
      delay: durationMs,
      transparent: !!this.previous,
      transparentIndex: palette.length,
      dispose: KEEP_FRAME,
    });
    this.previous = pixels;
  }

  finish(): Blob {
    this.encoder.finish();
    return new Blob([this.encoder.bytes()], { type: "image/gif" });
  }
}
