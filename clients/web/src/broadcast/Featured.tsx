import { GameStatus } from "@inktable/sdk";
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { gameOf } from "../games";
import type { GameReplay } from "../games/definition";
import { Heading, Stage } from "../replay/Stage";
import { useTournament } from "../tournament/context";
import { Scaled } from "./Scaled";
import { Scene } from "./Scene";
import { Sides, type TableOnAir } from "./Tables";
import { texts } from "./texts";
import "../replay/replay.css";

const TRY_AGAIN_MS = 5000;

/** The game's own screens, which are loaded when first needed. */
function useGameReplay(): GameReplay | undefined {
  const game = gameOf(useTournament().settings.room);
  const [loaded, setLoaded] = useState<GameReplay>();
  const [tries, setTries] = useState(0);
  useEffect(() => {
    const loading = game?.loadReplay?.() ?? Promise.resolve({});
    loading.then(setLoaded, () => setTimeout(() => setTries(tries + 1), TRY_AGAIN_MS));
  }, [game, tries]);
  return loaded;
}

export function Featured({ table, name, children }: { table: TableOnAir; name: string; children: ComponentChildren }) {
  const { settings } = useTournament();
  const gameReplay = useGameReplay();
  const { game } = table;
  const title = <h2 class="tag gold">{name}</h2>;
  if (!game || !gameReplay || game.view?.public?.table?.status === GameStatus.WAITING) {
    const behind = settings.ownDeck ? texts.afterAllTables : texts.afterFirstRound;
    return (
      <section class="featured" aria-label={texts.parts.featured}>
        <header>
          {title}
          {children}
        </header>
        <div class="off-air card stack">
          <Sides table={table} />
          <p>{settings.room?.noSpectators ? texts.noSpectators : settings.broadcastBehind ? behind : texts.soon}</p>
        </div>
      </section>
    );
  }
  return (
    <Scene key={game.view?.gameId} game={game} gameReplay={gameReplay}>
      <section class="featured" aria-label={texts.parts.featured}>
        <header>
          {title}
          <Heading />
          {children}
        </header>
        <Scaled>
          <div class="replay play">
            <Stage gameReplay={gameReplay} secrets={game.secrets} />
          </div>
        </Scaled>
      </section>
    </Scene>
  );
}
