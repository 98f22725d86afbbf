import type { Canvas, Table } from "./gen/inktable/v1/table_pb.js";

/** Whether a seat, or without one a spectator, may watch a canvas. */
export function mayWatch(table: Table, canvas: Canvas, seat: number | undefined): boolean {
  if (!canvas.sideOnly) return true;
  return seat === undefined ? canvas.spectatorsWatch : table.seats[seat]?.side === table.seats[canvas.penSeat]?.side;
}
