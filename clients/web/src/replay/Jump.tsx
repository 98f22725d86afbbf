import { t } from "../i18n";
import { useGame } from "../room/context";
import { Dialog } from "../ui/Dialog";
import { Select } from "../ui/Form";
import { Icon } from "../ui/Icon";
import type { Marker } from "./markers";
import { type Playhead, timeText } from "./playhead";
import { texts } from "./texts";

/** The dialog for jumping to a marker. Picking a round seeks to its start and lists its markers. */
export function Jump({ playhead, markers, onClose }: { playhead: Playhead; markers: Marker[]; onClose: () => void }) {
  const shown = useGame().table.round || 1;
  const rounds = [...new Set(markers.map((marker) => marker.round))];
  const current = markers.findLast((marker) => marker.ms <= playhead.ms);
  const goTo = (marker: Marker) => {
    playhead.seek(marker.ms);
    onClose();
  };
  return (
    <Dialog title={texts.jump} onClose={onClose}>
      <Select
        label={t.roundLabel}
        value={String(shown)}
        options={rounds.map((round) => [String(round), t.round(round)])}
        onChange={(round) => playhead.seek(markers.find((marker) => marker.round === Number(round))?.ms ?? 0)}
      />
      <ol class="markers">
        {markers.map(
          (marker, index) =>
            marker.round === shown && (
              <li key={index}>
                <button type="button" aria-current={marker === current} onClick={() => goTo(marker)}>
                  <small>{timeText(marker.ms)}</small>
                  <bdi class="grow">{marker.label}</bdi>
                  {marker.won && <Icon name="check" />}
                  {marker.won && <span class="visually-hidden">{t.right}</span>}
                </button>
              </li>
            ),
        )}
      </ol>
    </Dialog>
  );
}
