import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { language, t } from "../i18n";
import { IconButton } from "../ui/Icon";
import type { Marker } from "./markers";
import { type Playhead, timeText } from "./playhead";
import { texts } from "./texts";

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16];
const ARROW_MS: Record<string, number> = { ArrowLeft: -2000, ArrowRight: 2000 };
// During playback, "previous" skips a marker that was passed this recently. Otherwise it could never get past it.
const JUST_PASSED_MS = 700;
const MAX_NOTCHES = 40;

export function Controls(props: { playhead: Playhead; markers: Marker[]; children: ComponentChildren }) {
  const { playhead, markers } = props;
  const { ms, playing, speed, replay } = playhead;
  const before = ms - (playing ? JUST_PASSED_MS * speed : 0);
  const notches = markers.filter((marker, index) => index > 0 && marker.round !== markers[index - 1]?.round);
  const time = `${timeText(ms)} / ${timeText(replay.durationMs)}`;
  useKeys(playhead);
  return (
    <section class="controls" aria-label={texts.controls}>
      <div class="scrubber" style={{ "--played": ms / (replay.durationMs || 1) }}>
        {notches.length <= MAX_NOTCHES &&
          notches.map((marker) => <i key={marker.round} style={{ "--at": marker.ms / replay.durationMs }} />)}
        <input
          type="range"
          aria-label={texts.position}
          aria-valuetext={time}
          max={replay.durationMs}
          value={ms}
          onInput={(event) => playhead.seek(event.currentTarget.valueAsNumber)}
        />
      </div>
      <span class="time">{time}</span>
      <div class="row transport">
        <IconButton
          icon="left"
          label={texts.previous}
          onClick={() => playhead.seek(markers.findLast((marker) => marker.ms < before)?.ms ?? 0)}
        />
        <button
          type="button"
          class="icon-button primary"
          aria-label={playing ? t.pause : texts.play}
          onClick={() => playhead.toggle()}
        >
          <svg class="shape" viewBox="0 0 24 24" aria-hidden="true">
            <path d={playing ? "M5 3h5v18H5zM14 3h5v18h-5z" : "M6 2l16 10L6 22z"} />
          </svg>
        </button>
        <IconButton
          icon="right"
          label={texts.next}
          onClick={() => playhead.seek(markers.find((marker) => marker.ms > ms)?.ms ?? replay.durationMs)}
        />
      </div>
      <div class="row extras">
        <select
          aria-label={texts.speed}
          value={speed}
          onChange={(event) => playhead.setSpeed(Number(event.currentTarget.value))}
        >
          {SPEEDS.map((each) => (
            <option key={each} value={each}>{`${each.toLocaleString(language)}×`}</option>
          ))}
        </select>
        {props.children}
      </div>
    </section>
  );
}

/** Space plays and pauses, and the arrows skip, wherever those keys mean nothing else. */
function useKeys(playhead: Playhead): void {
  useEffect(() => {
    const pressed = (event: KeyboardEvent) => {
      const [target, skipMs] = [event.target as Element, ARROW_MS[event.key]];
      if (event.altKey || event.ctrlKey || event.metaKey || target.closest("dialog, select")) return;
      if (skipMs) playhead.seek(playhead.ms + skipMs);
      else if (event.key === " " && !target.closest("button")) playhead.toggle();
      else return;
      event.preventDefault();
    };
    addEventListener("keydown", pressed);
    return () => removeEventListener("keydown", pressed);
  }, [playhead]);
}
