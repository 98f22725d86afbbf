import type { Canvas } from "@inktable/sdk";
import { useLayoutEffect, useRef } from "preact/hooks";
import { t } from "../i18n";
import { useGame } from "../room/context";
import { Painter } from "./painter";

/** Shows a canvas live, as it is drawn on. Without a canvas the picture is blank. */
export function Picture({ canvas }: { canvas: Canvas | undefined }) {
  const { live, seat, nameOf } = useGame();
  const ref = useRef<HTMLCanvasElement>(null);
  const [drawing, own] = [live.drawing(canvas?.id ?? 0), canvas?.penSeat === seat];
  useLayoutEffect(() => {
    const painter = new Painter(ref.current as HTMLCanvasElement, drawing, own);
    return () => painter.stop();
  }, [drawing, own]);
  const label = own ? t.yourDrawing : t.drawingBy(canvas ? nameOf(canvas.penSeat) : "");
  return <canvas ref={ref} class="picture" role="img" aria-label={label} />;
}
