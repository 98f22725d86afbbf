import { GameStatus } from "@inktable/sdk";
import { gameIn, roundCountOf } from "../games";
import type { GameReplay, Secrets } from "../games/definition";
import { t } from "../i18n";
import { useGame } from "../room/context";
import { Countdown } from "../room/play/Countdown";
import { Standings } from "../room/play/Standings";

/** The round, with its countdown or its pause. */
export function Heading() {
  const { view, table } = useGame();
  return (
    <>
      <h1>{t.round(Math.max(1, table.round), roundCountOf(view))}</h1>
      {table.status === GameStatus.PLAYING && <Countdown />}
      {table.status === GameStatus.PAUSED && <span class="tag gold">{t.paused}</span>}
    </>
  );
}

/** The game itself, at the moment in the room's context. */
export function Stage({ gameReplay, secrets }: { gameReplay: GameReplay; secrets: Secrets }) {
  const { view, table } = useGame();
  const game = gameIn(view);
  if (!game) return null;
  if (gameReplay.Stage) return <gameReplay.Stage game={game.state} secrets={secrets} />;
  return table.ending ? <Standings /> : <game.definition.Screen game={game.state} onEndingSeen={() => {}} />;
}
