import { moves, PictomaniaPhase, type PictomaniaPublic } from "@inktable/sdk";
import { t } from "../i18n";
import { useGame } from "../room/context";
import { Ready } from "../room/Ready";
import { DrawPhase } from "./DrawPhase";
import { Lists } from "./Lists";
import { Reveal } from "./Reveal";

export function Pictomania({ game, onLastRevealSeen }: { game: PictomaniaPublic; onLastRevealSeen: () => void }) {
  const { table } = useGame();
  if (game.phase === PictomaniaPhase.DRAW) return <DrawPhase key={table.round} game={game} />;
  if (game.reveal) return <Reveal key={table.round} game={game} reveal={game.reveal} onLastSeen={onLastRevealSeen} />;
  return (
    <div class="study">
      <h2 class="prompt">{t.study}</h2>
      <Lists game={game} />
      <div class="dock">
        <Ready readySeats={game.readySeats} move={moves.pictomania.ready()} />
      </div>
    </div>
  );
}
