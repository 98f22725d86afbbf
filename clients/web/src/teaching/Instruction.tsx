import type { ComponentChildren } from "preact";

/**
 * One compact line that says what to do now, such as "Draw your word, and tap a drawing to guess it". Put one on each
 * phase's screen, on the felt or in a card. A screen reader announces it when it changes, and the TV shows it large.
 */
export function Instruction({ children }: { children: ComponentChildren }) {
  return (
    <p class="instruction" aria-live="polite">
      {children}
    </p>
  );
}
