import { GameStatus, moves, type PictomaniaPublic, type PictomaniaReveal } from "@inktable/sdk";
import { useEffect } from "preact/hooks";
import { t } from "../../../i18n";
import { useGame } from "../../../room/context";
import { Ready } from "../../../room/play/Ready";
import { Coach } from "../../../teaching/Coach";
import { Instruction } from "../../../teaching/Instruction";
import { IconButton } from "../../../ui/Icon";
import { texts } from "../texts";
import { OpenPile } from "./OpenPile";
import { RunningScores } from "./RunningScores";
import { useStaging } from "./staging";
import { Tally, whyRoundEnded } from "./Tally";

const TALLY_ON_TABLE_MS = 10_000;

interface Props {
  game: PictomaniaPublic;
  reveal: PictomaniaReveal;
  onLastSeen: () => void;
}

/** Turns the piles over one by one, then shows the score. It advances by itself until you press a button. */
export function Reveal({ game, reveal, onLastSeen }: Props) {
  const { table, seat, isTable, nameOf } = useGame();
  const { step, count, opened, current, goTo } = useStaging(game, reveal);
  const ended = table.status === GameStatus.ENDED;
  const leavesByItself = !current && ended && isTable;
  useEffect(() => {
    const timer = leavesByItself ? setTimeout(onLastSeen, TALLY_ON_TABLE_MS) : undefined;
    return () => clearTimeout(timer);
  }, [leavesByItself]);
  const back = !isTable && (
    <IconButton icon="left" label={texts.previous} disabled={step === 0} onClick={() => goTo(step - 1)} />
  );

  if (current) {
    return (
      <div class="reveal">
        <Instruction>{`${whyRoundEnded(game, nameOf)} ${texts.now.reveal}`}</Instruction>
        <Coach step="pictomania.reveal">{texts.tips.reveal}</Coach>
        <OpenPile key={current.pile} game={game} reveal={reveal} opened={current} />
        {isTable ? (
          <RunningScores opened={opened} />
        ) : (
          <div class="dock">
            {back}
            <span class="pill">{`${step + 1} / ${count}`}</span>
            <IconButton icon="right" label={t.next} onClick={() => goTo(step + 1)} />
            <button type="button" class="button" onClick={() => goTo(count)}>
              {texts.toScores}
            </button>
          </div>
        )}
      </div>
    );
  }
  const awaitsYou = seat !== undefined && !game.readySeats.includes(seat);
  return (
    <div class="reveal">
      <Instruction>{ended ? texts.now.lastTally : awaitsYou ? texts.now.tally : texts.now.watchTally}</Instruction>
      <Coach key="tally" step="pictomania.tally">
        {texts.tips.tally}
      </Coach>
      <Tally game={game} reveal={reveal} />
      <div class="dock">
        {back}
        {!ended && <Ready readySeats={game.readySeats} move={moves.pictomania.ready()} />}
        {ended && !isTable && (
          <button type="button" class="button primary big" onClick={onLastSeen}>
            {texts.whoWon}
          </button>
        )}
      </div>
    </div>
  );
}
