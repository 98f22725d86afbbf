import { GameStatus } from "@inktable/sdk";
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { t } from "../i18n";
import { useGame } from "../room/context";
import { isHeld } from "../room/play/seats";
import { markSeen, offer, skipTips, useOpenStep } from "./tips";

const STROKE_PX = 16;

interface Props {
  /** A name without spaces that no other tip has, such as `mygame.draw`. */
  step: string;
  children: ComponentChildren;
}

/**
 * A tip for a player's first game: `<Coach step="mygame.draw">Draw your word here.</Coach>`.
 *
 * Render it for as long as its step lasts, next to what it explains. It is a block in the page's flow, so it covers
 * nothing, and it leaves no element behind. A browser shows each step once, and one tip at a time, in the order in which
 * they were rendered. The TV, spectators and replays get none. Against bots the game waits while a tip is open,
 * and a tap or a stroke anywhere dismisses it.
 */
export function Coach({ step, children }: Props) {
  const { table, seat, isTable } = useGame();
  const applies = seat !== undefined && !isTable && table.status !== GameStatus.WAITING;
  const isOpen = useOpenStep() === step && applies;
  useLayoutEffect(() => (applies ? offer(step) : undefined), [applies, step]);
  // A tip whose step passes while it is open has had its turn.
  useLayoutEffect(() => (isOpen ? () => markSeen(step) : undefined), [isOpen, step]);
  const [ref, holds] = [useRef<HTMLElement>(null), isOpen && isHeld(table)];
  useEffect(() => void (holds && ref.current?.scrollIntoView({ block: "nearest" })), [holds]);
  const pressed = useRef<PointerEvent | undefined>(undefined);
  const notePress = (event: PointerEvent) => {
    pressed.current = event;
  };
  // Someone who is told to draw tries to. The paper under the tip's target takes that stroke, and the tip closes when
  // the pen lifts, so that nothing moves under it.
  const passOnStroke = ({ pointerId, buttons, clientX, clientY }: PointerEvent) => {
    const from = pressed.current;
    if (!holds || !buttons || from?.pointerId !== pointerId) return;
    if (Math.hypot(clientX - from.clientX, clientY - from.clientY) <= STROKE_PX) return;
    pressed.current = undefined;
    addEventListener("pointerup", () => markSeen(step), { once: true });
    const under = document.elementsFromPoint(from.clientX, from.clientY);
    if (under.includes(ref.current as Element)) return;
    under.find((element) => element.matches(".paper"))?.dispatchEvent(new PointerEvent("pointerdown", from));
  };
  // Without this, the browser takes that stroke for a fling, and uses up the next tap to stop it.
  const keepFromBrowser = (event: Event) => holds && !pressed.current && event.preventDefault();
  if (!isOpen) return null;
  return (
    <aside ref={ref} class={holds ? "coach holds" : "coach"} aria-label={t.tip}>
      <p role="status">{children}</p>
      <button type="button" class="button quiet" onClick={skipTips}>
        {t.skipTips}
      </button>
      <button
        type="button"
        class="button got-it"
        onClick={() => markSeen(step)}
        onPointerDown={notePress}
        onPointerMove={passOnStroke}
        onTouchMove={keepFromBrowser}
      >
        {t.gotIt}
      </button>
    </aside>
  );
}
