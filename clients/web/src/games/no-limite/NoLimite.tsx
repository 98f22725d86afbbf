import { NoLimitePhase, type NoLimitePublic } from "@inktable/sdk";
import { useGame } from "../../room/context";
import { Coach } from "../../teaching/Coach";
import { Board } from "./Board";
import { Order, Roll, Wildcard } from "./Choices";
import { Playing } from "./Playing";
import { Review } from "./review/Review";
import { useVisibleCanvases } from "./round";
import { Teams } from "./Teams";
import { texts } from "./texts";

const SCREENS = {
  [NoLimitePhase.UNSPECIFIED]: () => null,
  [NoLimitePhase.ROLL]: Roll,
  [NoLimitePhase.WILDCARD]: Wildcard,
  [NoLimitePhase.ORDER]: Order,
  [NoLimitePhase.DRAW]: Playing,
  [NoLimitePhase.REVIEW]: Review,
};

export function NoLimite({ game }: { game: NoLimitePublic }) {
  const { table } = useGame();
  const drawings = useVisibleCanvases().length;
  const Screen = SCREENS[game.phase];
  const isChoosing = game.phase < NoLimitePhase.DRAW;
  const layout = isChoosing ? "choosing" : `drawings-${drawings}`;
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: The handler only keeps the focus where it is.
    <div class={`no-limite phase-${NoLimitePhase[game.phase].toLowerCase()} ${layout}`} onMouseDown={keepKeyboard}>
      {/* These tips outlast the roll, which can be over before they are read. */}
      {isChoosing && <Coach step="no-limite.goal">{texts.tips.goal}</Coach>}
      {isChoosing && game.allPlay && <Coach step="no-limite.all-play">{texts.tips.allPlay}</Coach>}
      <Screen key={table.round} game={game} />
      <div class="race">
        <Board game={game} />
        <Teams game={game} />
      </div>
    </div>
  );
}

/** If a button took the focus from the guess's input, the keyboard would close and move the button from under the tap. */
function keepKeyboard(event: MouseEvent): void {
  if ((event.target as Element).closest(".keyboard-open .phase-draw button")) event.preventDefault();
}
