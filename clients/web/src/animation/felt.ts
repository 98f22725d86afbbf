/** A canvas of felt, to paint and write on in the page's own colours and font. */
export class Felt {
  readonly context: CanvasRenderingContext2D;
  private readonly style = getComputedStyle(document.documentElement);

  /** The sizes are in units, each of which is `scale` pixels. */
  constructor(width: number, height: number, scale = 1) {
    const canvas = document.createElement("canvas");
    [canvas.width, canvas.height] = [Math.round(width * scale), Math.round(height * scale)];
    this.context = canvas.getContext("2d", { willReadFrequently: true }) as CanvasRenderingContext2D;
    this.setColour("felt");
    this.context.fillRect(0, 0, canvas.width, canvas.height);
    this.context.scale(scale, scale);
    [this.context.textAlign, this.context.textBaseline] = ["center", "middle"];
  }

  setColour(name: string): void {
    this.context.fillStyle = this.style.getPropertyValue(`--${name}`);
  }

  /** Writes one centred line. A line that is too wide is made smaller, and in the end narrower. */
  writeWithin(widest: number, text: string, x: number, y: number, size: number, colour: string): void {
    const { context } = this;
    const fontOf = (px: number) => `900 ${px}px ${this.style.fontFamily}`;
    context.font = fontOf(size);
    context.font = fontOf(size * Math.max(0.55, Math.min(1, widest / context.measureText(text).width)));
    this.setColour(colour);
    context.fillText(text, x, y, widest);
  }
}
