import { NoLimitePhase, type NoLimitePublic } from "@inktable/sdk";
import { useGame } from "../../room/context";
import { Board } from "./Board";
import { Order, Roll, Wildcard } from "./Choices";
import { Playing } from "./Playing";
import { Review } from "./Review";
import { Teams } from "./Teams";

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
  const Screen = SCREENS[game.phase];
  return (
    <div class={`no-limite phase-${NoLimitePhase[game.phase].toLowerCase()}`}>
      <div class="stage">
        <Screen key={table.round} game={game} />
      </div>
      <div class="side">
        <Board game={game} />
        <Teams game={game} />
      </div>
    </div>
  );
}
