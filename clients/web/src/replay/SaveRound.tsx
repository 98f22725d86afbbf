import { type Frame, mayWatch, type Replay, tableOf } from "@inktable/sdk";
import { useState } from "preact/hooks";
import type { Panel } from "../animation/round";
import { type OnProgress, SaveFile } from "../animation/SaveFile";
import { gameIn } from "../games";
import { t } from "../i18n";
import { useIsHidden } from "../moderation/hidden";
import { brand } from "../page";
import { useGame } from "../room/context";
import { Select } from "../ui/Form";
import type { LoadedReplay } from "./loading";
import { seenBy } from "./scene";
import { texts } from "./texts";

interface Props {
  loaded: LoadedReplay;
  seat: number | undefined;
  fetchMore: () => Promise<void>;
}

/** Saves a round as an animation, with no more than the point of view had seen by the round's end, or has so far. */
export function SaveRound({ loaded: { replay, gameReplay, fromFile }, seat, fetchMore }: Props) {
  const { table: shown, nameById } = useGame();
  const isHidden = useIsHidden();
  const rounds = [...lastFrames(replay).keys()];
  const [round, setRound] = useState(rounds.findLast((each) => each <= shown.round) ?? rounds[0]);
  if (round === undefined) return null;

  const make = async (_: "animation", onProgress: OnProgress) => {
    // The fetch brings what a moderator has taken down since the last check.
    const [{ roundAnimation }] = await Promise.all([import("../animation/round"), fromFile || fetchMore()]);
    const frame = lastFrames(replay).get(round) as Frame;
    const [{ table, secrets }, game] = [seenBy(frame, seat), gameIn(frame.view)];
    const panels = table.canvases.flatMap((canvas): Panel[] => {
      const drawerId = canvas.drawerPlayerId || (table.seats[canvas.penSeat]?.playerId ?? "");
      if (!game || isHidden(drawerId) || !mayWatch(table, canvas, undefined)) return [];
      const drawer = nameById(drawerId);
      if (replay.withheld.canvasIds.includes(canvas.id))
        return [{ drawer, words: "", marks: [], veil: texts.takenDown }];
      const words = gameReplay.wordsDrawn?.(game.state, secrets, canvas.penSeat) ?? [];
      const marks = replay.marksOn(canvas.id);
      return marks.some(({ stroke }) => stroke) ? [{ drawer, words: words.join(" · "), marks }] : [];
    });
    if (panels.every(({ veil }) => veil)) return undefined;
    const footer = [game?.definition.title, t.round(round), brand.name].join(" · ");
    const blob = await roundAnimation(panels, footer, onProgress);
    return { name: `${game?.definition.name}-${replay.gameId.slice(0, 6)}-round-${round}`, blob };
  };
  return (
    <>
      <Select
        label={texts.roundToSave}
        value={String(round)}
        options={rounds.map((each) => [String(each), t.round(each)])}
        onChange={(each) => setRound(Number(each))}
      />
      <SaveFile key={round} formats={["animation"]} make={make} edition={replay.withheld.canvasIds.length} />
    </>
  );
}

/** By round, the last frame that has its canvases. */
function lastFrames(replay: Replay): Map<number, Frame> {
  const drawn = replay.frames.filter((frame) => tableOf(frame).canvases.length > 0);
  return new Map(drawn.map((frame) => [tableOf(frame).round, frame]));
}
