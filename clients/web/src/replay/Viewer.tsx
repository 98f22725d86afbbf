import { GameStatus } from "@inktable/sdk";
import { useMemo, useState } from "preact/hooks";
import { shownName, t } from "../i18n";
import { Board } from "../no-limite/Board";
import { NoLimite } from "../no-limite/NoLimite";
import { Countdown } from "../room/Countdown";
import { RoomContext, useGame } from "../room/context";
import { Standings } from "../room/Results";
import { HOME } from "../route";
import { Action } from "../ui/Action";
import { IconButton } from "../ui/Icon";
import { Controls } from "./Controls";
import { Jump } from "./Jump";
import type { Opened } from "./loading";
import { marksOf } from "./marks";
import { Piles } from "./Piles";
import { usePlayhead } from "./playhead";
import { Share } from "./Share";
import { type Secrets, sceneOf } from "./scene";
import { texts } from "./texts";

export interface Moment {
  ms?: number | undefined;
  /** Undefined shows everything. */
  seat?: number | undefined;
}

export function Viewer({ opened, start, onClose }: { opened: Opened; start: Moment; onClose?: () => void }) {
  const { replay, client, fromFile } = opened;
  const playhead = usePlayhead(replay, start.ms);
  const [seat, setSeat] = useState(replay.players[start.seat ?? -1] && start.seat);
  const [dialog, setDialog] = useState<"jump" | "share">();
  const marks = useMemo(() => marksOf(replay, seat), [replay, replay.frames.length, seat]);
  const [presence, secrets] = sceneOf(playhead, client, seat);
  const open = (name: typeof dialog) => () => {
    playhead.pause();
    setDialog(name);
  };
  const fetchMore = () => replay.fetchMore().then(() => playhead.seek(playhead.ms));
  return (
    <RoomContext.Provider value={presence}>
      <div class="room replay">
        <header class="top-bar">
          <a class="logo" href={HOME}>
            <img src="/icon.svg" alt={t.home} width="64" height="64" />
          </a>
          <Heading />
          <select
            aria-label={texts.seenBy}
            value={seat ?? ""}
            onChange={({ currentTarget: { value } }) => setSeat(value ? Number(value) : undefined)}
          >
            <option value="">{texts.everything}</option>
            <optgroup label={texts.seenBy}>
              {replay.players.map((player, number) => (
                <option key={number} value={number}>
                  {shownName(player)}
                </option>
              ))}
            </optgroup>
          </select>
        </header>
        <main class="game">
          {!fromFile && !replay.isOver && (
            <p class="row centred watching">
              {texts.running}
              <Action does={fetchMore}>{texts.fetchMore}</Action>
            </p>
          )}
          <Stage secrets={secrets} />
          {fromFile && (
            <p class="row centred watching">
              {texts.unverified}
              <button type="button" class="button quiet" onClick={onClose}>
                {texts.openAnother}
              </button>
            </p>
          )}
        </main>
        <Controls playhead={playhead} marks={marks}>
          <IconButton icon="list" label={texts.jump} onClick={open("jump")} />
          {!fromFile && <IconButton icon="link" label={texts.share} onClick={open("share")} />}
        </Controls>
        {dialog === "jump" && <Jump playhead={playhead} marks={marks} onClose={open(undefined)} />}
        {dialog === "share" && <Share opened={opened} ms={playhead.ms} seat={seat} onClose={open(undefined)} />}
      </div>
    </RoomContext.Provider>
  );
}

function Heading() {
  const { view, table } = useGame();
  const game = view.public?.game;
  const rounds = game?.case === "pictomania" ? game.value.settings?.levels.length : undefined;
  return (
    <>
      <h1>{t.round(Math.max(1, table.round), rounds)}</h1>
      {table.status === GameStatus.PLAYING && <Countdown />}
      {table.status === GameStatus.PAUSED && <span class="tag gold">{t.paused}</span>}
    </>
  );
}

function Stage({ secrets }: { secrets: Secrets }) {
  const { view, table } = useGame();
  const game = view.public?.game;
  return (
    <div class="play">
      {table.status === GameStatus.WAITING && <h2 class="prompt">{texts.notBegun}</h2>}
      {game?.case === "pictomania" && <Piles game={game.value} secrets={secrets} />}
      {game?.case === "noLimite" && !table.ending && <NoLimite game={game.value} />}
      {game?.case === "noLimite" && table.ending && (
        <div class="no-limite">
          <Standings />
          <Board game={game.value} />
        </div>
      )}
    </div>
  );
}
