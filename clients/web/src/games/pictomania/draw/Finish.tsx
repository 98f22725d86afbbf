import { moves, type PictomaniaPublic } from "@inktable/sdk";
import { useGame } from "../../../room/context";
import { Action } from "../../../ui/Action";
import { Dialog } from "../../../ui/Dialog";
import { bonusOf, Token } from "../Token";
import { texts } from "../texts";

interface TrayProps {
  game: PictomaniaPublic;
  /** The piles that still lack a card of yours. */
  unguessed?: number[];
  /** Called in place of finishing while there are any. */
  onAsk?: () => void;
}

/** The bonus tokens that are left, and the button that takes the highest. */
export function BonusTray({ game, unguessed = [], onAsk }: TrayProps) {
  const { seat, play } = useGame();
  const taken = seat === undefined ? undefined : bonusOf(game, seat);
  const shown = taken === undefined ? game.tokens.slice(game.finishedSeats.length) : [taken];
  const finish = async () => (unguessed.length > 0 ? onAsk?.() : play(moves.pictomania.finish()));
  return (
    <div class="bonus-tray">
      <p>
        <b>{taken !== undefined ? texts.yourBonus : onAsk ? texts.bonus : texts.bonusLeft}</b>
        <span class="tokens">
          {shown.map((value, index) => (
            <Token key={index} value={value} bonus />
          ))}
        </span>
      </p>
      {onAsk && taken === undefined && (
        <Action class={unguessed.length > 0 ? "" : "primary"} onAction={finish}>
          {texts.finish}
        </Action>
      )}
    </div>
  );
}

interface DialogProps {
  game: PictomaniaPublic;
  unguessed: number[];
  onClose: () => void;
}

export function FinishDialog({ game, unguessed, onClose }: DialogProps) {
  const { nameOf, play } = useGame();
  return (
    <Dialog title={texts.finishTitle} onClose={onClose}>
      <p>
        <b>{texts.unguessed(unguessed.map(nameOf))}</b>
      </p>
      <p>{texts.finishWarning(game.tokens[game.finishedSeats.length] ?? 0)}</p>
      <div class="row">
        <button type="button" class="button primary" onClick={onClose}>
          {texts.keepPlaying}
        </button>
        <Action onAction={() => play(moves.pictomania.finish()).then(onClose)}>{texts.finishAnyway}</Action>
      </div>
    </Dialog>
  );
}
