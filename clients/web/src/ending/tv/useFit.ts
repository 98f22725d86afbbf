import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

const [SMALLEST, STEP] = [0.3, 0.92];

/** Shrinks the text of each of an element's children, by `--fit`, until it fits: nobody can scroll a TV. */
export function useFit(): RefObject<HTMLDivElement | null> {
  const ref = useRef<HTMLDivElement>(null);
  // Any render can change the names, and any change of size the room that they have.
  useLayoutEffect(() => {
    const parent = ref.current as HTMLDivElement;
    const observer = new ResizeObserver(() => {
      for (const child of parent.children as Iterable<HTMLElement>) {
        for (let fit = 1; fit > SMALLEST; fit *= STEP) {
          child.style.setProperty("--fit", String(fit));
          if (child.scrollHeight <= child.clientHeight) break;
        }
      }
    });
    observer.observe(parent);
    return () => observer.disconnect();
  });
  return ref;
}
