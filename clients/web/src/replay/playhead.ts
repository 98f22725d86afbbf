import { type Replay, tableOf } from "@inktable/sdk";
import { useEffect, useState } from "preact/hooks";
import { minutes } from "../format";
import { useRerender } from "../hooks";

const RENDER_EVERY_MS = 100;
// A hidden tab gets no animation frames. This cap stops playback from jumping ahead when the tab is shown again.
const MAX_STEP_MS = 1000;

export function timeText(ms: number): string {
  return minutes(ms - (ms % 1000));
}

/** A replay's playback position. Ink follows it at every animation frame, and the rest of the page less often. */
export class Playhead {
  ms = 0;
  speed = 1;
  playing = false;
  private request = 0;

  constructor(
    readonly replay: Replay,
    private readonly rerender: () => void,
  ) {}

  seek(ms: number): void {
    this.moveTo(ms);
    this.rerender();
  }

  setSpeed(speed: number): void {
    this.speed = speed;
    this.rerender();
  }

  toggle(): void {
    if (this.playing) this.pause();
    else this.play();
  }

  pause(): void {
    cancelAnimationFrame(this.request);
    this.playing = false;
    this.rerender();
  }

  play(): void {
    let [steppedAt, renderedAt] = [performance.now(), 0];
    const step = () => {
      const now = performance.now();
      this.moveTo(this.ms + Math.min(now - steppedAt, MAX_STEP_MS) * this.speed);
      steppedAt = now;
      if (this.ms >= this.replay.durationMs) return this.pause();
      this.request = requestAnimationFrame(step);
      if (now - renderedAt < RENDER_EVERY_MS) return;
      renderedAt = now;
      this.rerender();
    };
    if (this.ms >= this.replay.durationMs) this.moveTo(0);
    this.playing = true;
    step();
  }

  private moveTo(ms: number): void {
    this.ms = Math.max(0, Math.min(ms, this.replay.durationMs));
    for (const { id } of tableOf(this.replay.frameAt(this.ms)).canvases) this.replay.drawingAt(id, this.ms);
  }
}

/** A playhead that is paused at `startMs`, or without one plays from the start. */
export function usePlayhead(replay: Replay, startMs: number | undefined): Playhead {
  const rerender = useRerender();
  const [playhead] = useState(() => new Playhead(replay, rerender));
  useEffect(() => {
    if (startMs === undefined) playhead.play();
    else playhead.seek(startMs);
    return () => playhead.pause();
  }, []);
  return playhead;
}
