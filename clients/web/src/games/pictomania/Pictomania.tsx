import { moves, PictomaniaPhase, type PictomaniaPublic } from "@inktable/sdk";
import { useGame } from "../../room/context";
import { Ready } from "../../room/play/Ready";
import { Coach } from "../../teaching/Coach";
import { Instruction } from "../../teaching/Instruction";
import type { ScreenProps } from "../definition";
import { DrawPhase } from "./draw/DrawPhase";
import { Lists } from "./Lists";
import { Reveal } from "./reveal/Reveal";
import { texts } from "./texts";

export function Pictomania({ game, onEndingSeen }: ScreenProps<"pictomania">) {
  const { table } = useGame();
  if (game.phase === PictomaniaPhase.DRAW) return <DrawPhase key={table.round} game={game} />;
  if (game.reveal) return <Reveal key={table.round} game={game} reveal={game.reveal} onLastSeen={onEndingSeen} />;
  return <Study game={game} />;
}

function Study({ game }: { game: PictomaniaPublic }) {
  const { seat } = useGame();
  const { watchStudy, study, studied } = texts.now;
  return (
    <div class="study">
      <Instruction>{seat === undefined ? watchStudy : game.readySeats.includes(seat) ? studied : study}</Instruction>
      <Coach step="pictomania.study">{texts.tips.study}</Coach>
      <Lists game={game} />
      <div class="dock">
        <Ready readySeats={game.readySeats} move={moves.pictomania.ready()} />
      </div>
    </div>
  );
}
