import type { Canvas } from "@inktable/sdk";
import { Picture } from "../../canvas/Picture";
import { DrawingFlag } from "../../moderation/Flag";
import { useGame } from "../../room/context";

/** The round's drawings, each with its drawer's name in their team's colour. */
export function Gallery({ canvases }: { canvases: Canvas[] }) {
  const { table, nameOf } = useGame();
  return (
    <div class="gallery">
      {canvases.map((canvas) => (
        <figure
          key={canvas.id}
          class={`frame flagged team-${table.sides[table.seats[canvas.penSeat]?.side ?? 0]?.pawn}`}
        >
          <Picture canvas={canvas} />
          <DrawingFlag canvas={canvas} />
          <figcaption>
            <bdi>{nameOf(canvas.penSeat)}</bdi>
          </figcaption>
        </figure>
      ))}
    </div>
  );
}
