import type { Canvas } from "@inktable/sdk";
import { useLayoutEffect, useRef } from "preact/hooks";
import { t } from "../i18n";
import { useModeration } from "../moderation/context";
import { texts } from "../moderation/texts";
import { useGame } from "../room/context";
import { Painter } from "./painter";

/** Shows a canvas live, as it is drawn on, or says why it does not. Without a canvas the picture is blank. */
export function Picture({ canvas }: { canvas: Canvas | undefined }) {
  const { seat, drawerOf, isWithheld } = useGame();
  const { isHidden } = useModeration();
  const own = !!canvas && canvas.penSeat === seat;
  if (canvas && isWithheld(canvas)) return <Veil text={own ? texts.ownDrawingRemoved : texts.removed} isAlert={own} />;
  if (canvas && isHidden(drawerOf(canvas).id)) return <Veil text={texts.hiddenDrawing} />;
  return <Ink canvas={canvas} own={own} />;
}

function Veil({ text, isAlert }: { text: string; isAlert?: boolean }) {
  return (
    <span class="picture veil" role={isAlert ? "alert" : undefined}>
      <span>{text}</span>
    </span>
  );
}

function Ink({ canvas, own }: { canvas: Canvas | undefined; own: boolean }) {
  const { live, drawerOf } = useGame();
  const ref = useRef<HTMLCanvasElement>(null);
  const drawing = live.drawing(canvas?.id ?? 0);
  useLayoutEffect(() => {
    const painter = new Painter(ref.current as HTMLCanvasElement, drawing, own);
    return () => painter.stop();
  }, [drawing, own]);
  const label = own ? t.yourDrawing : t.drawingBy(canvas ? drawerOf(canvas).name : "");
  return <canvas ref={ref} class="picture" role="img" aria-label={label} />;
}
