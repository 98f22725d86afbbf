import { CANVAS_HEIGHT, CANVAS_WIDTH, type Canvas, type OpenStroke, type StrokeStyle } from "@inktable/sdk";
import { useEffect, useRef, useState } from "preact/hooks";
import { useChannel } from "../room/context";
import { isHeld } from "../room/play/seats";
import { Picture } from "./Picture";
import { FIRST_STYLE, Tools } from "./Tools";

const ERASER_GAIN = 3;
// The button that a stylus reports for its eraser end.
const ERASER_BUTTON = 5;

/** Your own canvas, with its tools. One pointer draws at a time: a second finger or a resting palm is ignored. */
export function DrawingPad({ canvas }: { canvas: Canvas }) {
  const live = useChannel();
  const [style, setStyle] = useState<StrokeStyle>(FIRST_STYLE);
  const down = useRef<{ pointerId: number; stroke: OpenStroke; at: number } | undefined>(undefined);
  // A hold outlasts its tip by a round trip. The server refuses ink meanwhile, but the pen sends it again afterwards.
  const isOnlyHeld = isHeld(live.table) && canvas.open && !live.withheld.canvasIds.includes(canvas.id);
  const open = live.myCanvas === canvas.id || isOnlyHeld;

  const lift = () => {
    down.current?.stroke.end();
    down.current = undefined;
  };
  useEffect(() => {
    addEventListener("pagehide", lift);
    return () => {
      removeEventListener("pagehide", lift);
      lift();
    };
  }, [open]);

  const extend = (event: PointerEvent) => {
    if (down.current?.pointerId !== event.pointerId) return;
    const box = (event.currentTarget as HTMLElement).getBoundingClientRect();
    // Over plain HTTP a browser does not give the samples that it merged.
    const merged = event.getCoalescedEvents?.() ?? [];
    for (const sample of merged.length > 0 ? merged : [event]) {
      const x = ((sample.clientX - box.left) / box.width) * CANVAS_WIDTH;
      const y = ((sample.clientY - box.top) / box.height) * CANVAS_HEIGHT;
      down.current.stroke.add(x, y, sample.timeStamp - down.current.at);
    }
  };
  const press = (event: PointerEvent) => {
    if (!open || down.current || (event.button !== 0 && event.button !== ERASER_BUTTON)) return;
    (event.currentTarget as HTMLElement).setPointerCapture(event.pointerId);
    const eraser = style.eraser || event.button === ERASER_BUTTON;
    const stroke = live.beginStroke(canvas.id, { ...style, eraser, width: style.width * (eraser ? ERASER_GAIN : 1) });
    down.current = { pointerId: event.pointerId, stroke, at: event.timeStamp };
    extend(event);
  };
  const release = (event: PointerEvent) => {
    if (down.current?.pointerId === event.pointerId) lift();
  };

  // Without this, the browser takes a quick stroke for a fling, and uses up the next tap to stop it.
  const keepFromBrowser = (event: Event) => open && event.preventDefault();

  return (
    <div class="drawing-pad">
      <div class="frame">
        {/* biome-ignore lint/a11y/noStaticElementInteractions: Drawing has no keyboard form. */}
        <div
          class={open ? "paper open" : "paper"}
          onPointerDown={press}
          onPointerMove={extend}
          onPointerUp={release}
          onPointerCancel={release}
          onTouchStart={keepFromBrowser}
          onContextMenu={keepFromBrowser}
        >
          <Picture canvas={canvas} />
        </div>
      </div>
      {open && (
        <Tools style={style} onStyle={setStyle} undo={() => live.undo(canvas.id)} clear={() => live.clear(canvas.id)} />
      )}
    </div>
  );
}
