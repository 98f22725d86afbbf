/** The parts that the gallery and the TV's slideshow share. */

import { useEffect, useRef } from "preact/hooks";
import { Tracer } from "../../animation/tracer";
import { t } from "../../i18n";
import { Flag } from "../../moderation/Flag";
import { useGame } from "../../room/context";
import { texts } from "../texts";
import type { Exhibit } from "./exhibits";

/** A finished drawing, `width` pixels wide. With `overMs` it is drawn anew in that time. */
export function Sketch({ exhibit, width, overMs = 0 }: { exhibit: Exhibit; width: number; overMs?: number }) {
  const ref = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const tracer = new Tracer(ref.current as HTMLCanvasElement, exhibit.strokes, width);
    void tracer.play(matchMedia("(prefers-reduced-motion)").matches ? 0 : overMs);
    return () => tracer.stop();
  }, [exhibit.strokes]);
  return <canvas ref={ref} class="picture" role="img" aria-label={t.drawingBy(exhibit.author.name)} />;
}

export function WrongGuesses({ exhibit }: { exhibit: Exhibit }) {
  const { gameId } = useGame().view;
  if (exhibit.guesses.length === 0) return null;
  return (
    <div class="wrong-guesses">
      <small>{texts.takenFor}</small>
      <ul>
        {exhibit.guesses.map(({ text, names, id, typedBy }) => (
          <li key={text}>
            <span class="grow">
              <bdi>{texts.quoted(text)}</bdi> <small>{texts.names(names)}</small>
            </span>
            {typedBy && (
              <Flag subject={{ author: typedBy, text, content: { case: "guess", value: { gameId, guessId: id } } }} />
            )}
          </li>
        ))}
      </ul>
    </div>
  );
}
