import { GameStatus, tableOf } from "@inktable/sdk";
import { useMemo, useState } from "preact/hooks";
import { exitLabel, homeLink } from "../embed/exit";
import { t } from "../i18n";
import { ModerationContext } from "../moderation/context";
import { useIsHidden } from "../moderation/hidden";
import { namesAmong } from "../names/shown";
import { RoomContext } from "../room/context";
import { Action } from "../ui/Action";
import { Dialog } from "../ui/Dialog";
import { IconButton } from "../ui/Icon";
import { LogoImage } from "../ui/Symbols";
import { Controls } from "./Controls";
import { InTournament } from "./InTournament";
import { Jump } from "./Jump";
import type { LoadedReplay } from "./loading";
import { markersOf } from "./markers";
import { usePlayhead } from "./playhead";
import { openedFrom } from "./ReplayLink";
import { SaveRound } from "./SaveRound";
import { Share } from "./Share";
import { Heading, Stage } from "./Stage";
import { sceneOf } from "./scene";
import { texts } from "./texts";
import { countOf, useUpdates } from "./updates";

export interface Moment {
  ms?: number | undefined;
  /** The seat whose point of view is shown. Undefined shows everything. */
  seat?: number | undefined;
}

export function Viewer({ loaded, start, onClose }: { loaded: LoadedReplay; start: Moment; onClose?: () => void }) {
  const { replay, gameReplay, fromFile } = loaded;
  const playhead = usePlayhead(replay, start.ms);
  const nameOf = useMemo(() => namesAmong(replay.players), [replay.players]);
  const seated = replay.players.slice(0, tableOf(replay.frameAt(0)).seats.length);
  const [seat, setSeat] = useState(seated[start.seat ?? -1] && start.seat);
  const [dialog, setDialog] = useState<"jump" | "share">();
  const isHidden = useIsHidden();
  const markers = useMemo(
    () => markersOf(replay, gameReplay, seat, isHidden),
    [replay, gameReplay, replay.frames.length, replay.withheld, seat, isHidden],
  );
  const [context, secrets] = sceneOf(loaded, playhead, seat);
  const open = (name: typeof dialog) => () => {
    playhead.pause();
    setDialog(name);
  };
  const fetchMore = useUpdates(loaded, playhead);
  return (
    <RoomContext.Provider value={context}>
      <div class="room replay">
        <header class="top-bar">
          {openedFrom ? (
            <IconButton icon="left" label={t.goBack} onClick={() => location.assign(openedFrom)} />
          ) : (
            <a class="logo" href={homeLink()}>
              <LogoImage alt={exitLabel(homeLink())} />
            </a>
          )}
          <Heading />
          <select
            aria-label={texts.seenBy}
            value={seat ?? ""}
            onChange={({ currentTarget: { value } }) => setSeat(value ? Number(value) : undefined)}
          >
            <option value="">{texts.everything}</option>
            <optgroup label={texts.seenBy}>
              {seated.map((player, number) => (
                <option key={number} value={number}>
                  {nameOf(player)}
                </option>
              ))}
            </optgroup>
          </select>
        </header>
        <InTournament id={context.room.tournamentId} gameId={replay.gameId} hasEnded={!!context.live.table?.ending} />
        <main class="game">
          {!fromFile && !replay.isOver && (
            <p class="row centred watching">
              {texts.running}
              <Action onAction={fetchMore}>{texts.fetchMore}</Action>
            </p>
          )}
          <div class="play">
            {context.live.table?.status === GameStatus.WAITING && <h2 class="prompt">{texts.notBegun}</h2>}
            <ModerationContext.Provider value={{ isHidden }}>
              <Stage gameReplay={gameReplay} secrets={secrets} />
            </ModerationContext.Provider>
          </div>
          {context.live.table?.practice && <p class="watching">{t.practiceNote}</p>}
          {countOf(replay.withheld) > 0 && <p class="watching">{texts.withheld}</p>}
          {fromFile && (
            <p class="row centred watching">
              {texts.unverified}
              <button type="button" class="button quiet" onClick={onClose}>
                {texts.openAnother}
              </button>
            </p>
          )}
        </main>
        <Controls playhead={playhead} markers={markers}>
          <IconButton icon="list" label={texts.jump} onClick={open("jump")} />
          <IconButton icon="link" label={texts.share} onClick={open("share")} />
        </Controls>
        {dialog === "jump" && <Jump playhead={playhead} markers={markers} onClose={open(undefined)} />}
        {dialog === "share" && (
          <Dialog title={texts.share} onClose={open(undefined)}>
            {!fromFile && <Share loaded={loaded} ms={playhead.ms} seat={seat} />}
            <SaveRound loaded={loaded} seat={seat} fetchMore={fetchMore} />
          </Dialog>
        )}
      </div>
    </RoomContext.Provider>
  );
}
