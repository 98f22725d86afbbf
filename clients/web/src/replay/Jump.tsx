import { t } from "../i18n";
import { useGame } from "../room/context";
import { Dialog } from "../ui/Dialog";
import { Select } from "../ui/Form";
import { Icon } from "../ui/Icon";
import type { Mark } from "./marks";
import { type Playhead, timeText } from "./playhead";
import { texts } from "./texts";

/** Picking a round goes to its start, and lists its moments. */
export function Jump({ playhead, marks, onClose }: { playhead: Playhead; marks: Mark[]; onClose: () => void }) {
  const { table } = useGame();
  const rounds = [...new Set(marks.map((mark) => mark.round))];
  const current = marks.findLast((mark) => mark.ms <= playhead.ms);
  const goTo = (mark: Mark) => {
    playhead.seek(mark.ms);
    onClose();
  };
  return (
    <Dialog title={texts.jump} onClose={onClose}>
      <Select
        label={t.score.round}
        value={String(table.round)}
        options={rounds.map((round) => [String(round), t.round(round)])}
        onChange={(round) => playhead.seek(marks.find((mark) => mark.round === Number(round))?.ms ?? 0)}
      />
      <ol class="marks">
        {marks.map(
          (mark, index) =>
            mark.round === table.round && (
              <li key={index}>
                <button type="button" aria-current={mark === current} onClick={() => goTo(mark)}>
                  <small>{timeText(mark.ms)}</small>
                  <bdi class="grow">{mark.label}</bdi>
                  {mark.won && <Icon name="check" />}
                  {mark.won && <span class="spoken">{t.right}</span>}
                </button>
              </li>
            ),
        )}
      </ol>
    </Dialog>
  );
}
