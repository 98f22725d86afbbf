import { moves, PictomaniaPhase } from "@inktable/sdk";
import { useGame } from "../../room/context";
import { Ready } from "../../room/play/Ready";
import type { ScreenProps } from "../definition";
import { DrawPhase } from "./DrawPhase";
import { Lists } from "./Lists";
import { Reveal } from "./Reveal";
import { texts } from "./texts";

export function Pictomania({ game, onEndingSeen }: ScreenProps<"pictomania">) {
  const { table } = useGame();
  if (game.phase === PictomaniaPhase.DRAW) return <DrawPhase key={table.round} game={game} />;
  if (game.reveal) return <Reveal key={table.round} game={game} reveal={game.reveal} onLastSeen={onEndingSeen} />;
  return (
    <div class="study">
      <h2 class="prompt">{texts.study}</h2>
      <Lists game={game} />
      <div class="dock">
        <Ready readySeats={game.readySeats} move={moves.pictomania.ready()} />
      </div>
    </div>
  );
}
