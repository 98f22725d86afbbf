import { GameStatus, NoLimitePhase } from "@inktable/sdk";
import { useEffect } from "preact/hooks";
import { useTicks } from "../hooks";
import { t } from "../i18n";
import { playCue } from "../sound";
import { useGame } from "./context";

const URGENT_S = 5;

export function minutes(ms: number): string {
  const seconds = Math.ceil(ms / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

export function Countdown() {
  const { live, view, table } = useGame();
  useTicks(200);
  const game = view.public?.game;
  // No Limite's deadline is the next card's fall, which the cards show. Here it is the last one's.
  const drawing = game?.case === "noLimite" && game.value.phase === NoLimitePhase.DRAW ? game.value : undefined;
  const lastSlot = drawing?.cards.findLastIndex((card) => !card.fallen && card.wonBy === undefined) ?? -1;
  const endMs = drawing && drawing.timerStartedMs + (drawing.settings?.fallsMs[lastSlot] ?? 0);
  const leftMs = endMs ? Math.max(0, endMs - live.clock.nowMs) : live.clock.timeLeftMs;
  const seconds = Math.ceil(leftMs / 1000);
  const urgent = seconds <= URGENT_S && table.status === GameStatus.PLAYING && table.mutedSeats.length > 0;
  useEffect(() => void (urgent && seconds > 0 && playCue("tick")), [urgent, seconds]);
  return (
    <span class={urgent ? "countdown urgent" : "countdown"} role="timer" aria-label={t.timeLeft}>
      {minutes(leftMs)}
    </span>
  );
}
