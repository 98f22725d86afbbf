import { GameStatus } from "@inktable/sdk";
import { useEffect } from "preact/hooks";
import { minutes } from "../../format";
import { gameIn } from "../../games";
import { useTicks } from "../../hooks";
import { t } from "../../i18n";
import { playCue } from "../../sound";
import { useGame } from "../context";

const URGENT_S = 5;

export function Countdown() {
  const { live, view, table } = useGame();
  useTicks(200);
  const game = gameIn(view);
  const endMs = game?.definition.countdownEndMs?.(game.state);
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
