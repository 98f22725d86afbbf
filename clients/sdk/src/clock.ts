import type { ClockReading } from "./gen/inktable/v1/table_pb.js";

export type Clock = Pick<ClockReading, "nowMs" | "timeLeftMs" | "waitLeftMs">;

/** The game clock, some time after it was read. */
export function clockAfter(reading: ClockReading | undefined, passedMs: number): Clock {
  const { nowMs = 0, timeLeftMs = 0, waitLeftMs = 0, running = false } = reading ?? {};
  const played = running ? Math.min(passedMs, timeLeftMs) : 0;
  return { nowMs: nowMs + played, timeLeftMs: timeLeftMs - played, waitLeftMs: Math.max(0, waitLeftMs - passedMs) };
}
