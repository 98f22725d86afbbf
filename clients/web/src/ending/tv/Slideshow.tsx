import { useEffect, useState } from "preact/hooks";
import { Sketch, WrongGuesses } from "../gallery/Exhibit";
import { type Inked, useAlbum, useCaption } from "../gallery/exhibits";
import { texts } from "../texts";
import { useDelay } from "../useEnding";

const SLIDES = 10;
const SLIDE_MS = 6000;
const DRAWING_MS = 2000;

/** Shows the game's highlights one by one, each drawn anew before its wrong guesses appear. */
export function Slideshow({ onEnd }: { onEnd: () => void }) {
  const [album, caption] = [useAlbum(), useCaption()];
  const [slides, setSlides] = useState<Inked[]>();
  const [index, setIndex] = useState(0);
  useEffect(() => void album.highlights(SLIDES, caption).then(setSlides, onEnd), [album]);
  const exhibit = slides?.[index] && caption(slides[index]);
  // A slide that has been taken down or hidden is skipped.
  const skips = slides && !exhibit;
  useEffect(() => {
    if (skips) index < slides.length ? setIndex(index + 1) : onEnd();
  }, [skips, index]);
  if (!exhibit) return <main class="tv-slide" aria-busy="true" />;
  return (
    <main key={index} class="tv-slide">
      <Advance onDue={() => setIndex(index + 1)} />
      <div class="frame">
        <Sketch exhibit={exhibit} width={1280} overMs={DRAWING_MS} />
      </div>
      <section class="card stack">
        <small>{`${index + 1} / ${slides?.length}`}</small>
        <h2>{exhibit.title}</h2>
        <p>{texts.drawnBy(exhibit.author.name)}</p>
        <WrongGuesses exhibit={exhibit} />
      </section>
    </main>
  );
}

function Advance({ onDue }: { onDue: () => void }) {
  useDelay(SLIDE_MS, onDue);
  return null;
}
