import { GameStatus, type View } from "@inktable/sdk";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { GAMES } from "../../games";
import { GamesContext } from "../../games/context";
import { Controls } from "../../replay/Controls";
import { Jump } from "../../replay/Jump";
import type { LoadedReplay } from "../../replay/loading";
import { markersOf } from "../../replay/markers";
import { usePlayhead } from "../../replay/playhead";
import { Heading, Stage } from "../../replay/Stage";
import { sceneOf } from "../../replay/scene";
import { texts as replayTexts } from "../../replay/texts";
import { RoomContext } from "../../room/context";
import { IconButton } from "../../ui/Icon";
import { REFRESH_MS } from "../loading";
import { texts } from "../texts";
import { Drawings, TypedGuesses } from "./Contents";
import "../../replay/replay.css";

// Live, the playhead runs behind what has been fetched, so that ink flows. It never falls further behind than this.
const MAX_LAG_MS = 1.5 * REFRESH_MS.watch;

export interface Watched {
  loaded: LoadedReplay;
  /** A running game's present view. */
  now: View | undefined;
}

/** A game with all its secrets shown. A running one is followed live, until the moderator winds it back. */
export function Watch({ watched, startMs }: { watched: Watched; startMs: number | undefined }) {
  const { replay, gameReplay } = watched.loaded;
  const [wantsLive, setWantsLive] = useState(startMs === undefined && !replay.isOver);
  const [jumping, setJumping] = useState(false);
  const playhead = usePlayhead(replay, wantsLive ? replay.durationMs : startMs);
  const isLive = wantsLive && !replay.isOver;
  // The screen stands still during a takedown, since the next round would remove the drawing's row and its dialog.
  const [contents, hold] = [useRef<HTMLDivElement>(null), () => playhead.pause()];
  useLayoutEffect(() => {
    if (!wantsLive || contents.current?.querySelector("dialog")) return;
    playhead.seek(replay.isOver ? replay.durationMs : Math.max(playhead.ms, replay.durationMs - MAX_LAG_MS));
    if (replay.isOver) setWantsLive(false);
    else if (!playhead.playing && playhead.ms < replay.durationMs) playhead.play();
  }, [watched, wantsLive]);
  const markers = useMemo(() => markersOf(replay, gameReplay, undefined), [watched]);
  const [context, secrets] = sceneOf(watched.loaded, playhead, undefined);
  if (isLive && watched.now?.clock && watched.now.version === context.live.view?.version)
    context.live = { ...context.live, clock: watched.now.clock };
  const toggleLive = () => {
    playhead.pause();
    setWantsLive(!isLive);
  };
  const jump = () => {
    playhead.pause();
    setJumping(true);
  };
  return (
    <RoomContext.Provider value={context}>
      <div class="watch">
        <section class="replay" aria-label={texts.games.screen}>
          <div class="top-bar">
            <Heading />
            <span class="grow" />
            {isLive && <span class="tag on-air">{texts.games.live}</span>}
            {!replay.isOver && (
              <button type="button" class="button" onClick={toggleLive}>
                {isLive ? texts.games.rewind : texts.games.goLive}
              </button>
            )}
          </div>
          <div class="play">
            {context.live.table?.status === GameStatus.WAITING && <h2 class="prompt">{replayTexts.notBegun}</h2>}
            <GamesContext.Provider value={GAMES}>
              <Stage gameReplay={gameReplay} secrets={secrets} />
            </GamesContext.Provider>
          </div>
          {!isLive && (
            <Controls playhead={playhead} markers={markers}>
              <IconButton icon="list" label={replayTexts.jump} onClick={jump} />
            </Controls>
          )}
        </section>
        <div ref={contents} class="contents">
          <Drawings replay={replay} onOpen={hold} />
          <TypedGuesses replay={replay} gameReplay={gameReplay} onOpen={hold} />
        </div>
      </div>
      {jumping && <Jump playhead={playhead} markers={markers} onClose={() => setJumping(false)} />}
    </RoomContext.Provider>
  );
}
