import { type Event, type Replay, type TableEvent, tableOf } from "@inktable/sdk";
import { gameIn } from "../games";
import type { GameReplay, MarkerLabel } from "../games/definition";
import { namesAmong } from "../names/shown";
import { texts } from "./texts";

/** A moment worth jumping to. */
export interface Marker extends MarkerLabel {
  ms: number;
  /** From 1. The wait for the players counts as part of the first round. */
  round: number;
}

/** Lists a replay's markers. For a seat, their labels say only what that seat was told. */
export function markersOf(
  replay: Replay,
  gameReplay: GameReplay,
  seat: number | undefined,
  isHidden: (playerId: string) => boolean = () => false,
): Marker[] {
  const nameOfPlayer = namesAmong(replay.players);
  return replay.frames.flatMap((frame) => {
    const [table, game] = [tableOf(frame), gameIn(frame.view)?.state];
    const nameOf = (number: number) =>
      nameOfPlayer(replay.players.find(({ id }) => id === table.seats[number]?.playerId));
    const events = frame.events.flatMap(({ kind }) => (kind.case && kind.case !== "table" ? [kind.value] : []));
    const labelOf = ({ kind }: Event) =>
      kind.case === "table"
        ? tableLabel(kind.value)
        : kind.value && game && gameReplay.marker?.(kind.value, { game, table, events, seat, nameOf, isHidden });
    // Events that precede a round's start in the same version belong to the round before.
    let round = frame.events.some(startsRound) ? table.round - 1 : table.round;
    return frame.events.flatMap((event) => {
      if (startsRound(event)) round++;
      const label = labelOf(event);
      return label ? [{ ...label, ms: replay.timeOf(frame), round: round || 1 }] : [];
    });
  });
}

function startsRound({ kind }: Event): boolean {
  return kind.case === "table" && kind.value.kind.case === "roundStarted";
}

function tableLabel({ kind }: TableEvent): MarkerLabel | undefined {
  if (kind.case === "roundStarted") return { label: texts.roundBegins };
  return kind.case === "ended" ? { label: texts.ended } : undefined;
}
