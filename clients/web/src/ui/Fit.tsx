/** Text that shrinks until its words are whole, for boxes whose size is fixed and whose words are not. */

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

const SMALLEST_PX = 10;
const SMALLEST_SHARE = 0.55;
const STEP = 0.95;

function fit(box: HTMLElement, maxLines: number | undefined): void {
  Object.assign(box.style, { fontSize: "", overflowWrap: "normal" });
  const style = getComputedStyle(box);
  let size = Number.parseFloat(style.fontSize);
  const smallest = Math.max(SMALLEST_PX, size * SMALLEST_SHARE);
  const isWide = () => box.scrollWidth > box.clientWidth;
  const isTall = () =>
    maxLines
      ? box.clientHeight > (maxLines + 0.5) * Number.parseFloat(style.lineHeight)
      : box.scrollHeight > box.clientHeight;
  while (size > smallest && (isWide() || isTall())) {
    size = Math.max(smallest, size * STEP);
    box.style.fontSize = `${size}px`;
  }
  // A word that no readable size can hold is broken, which is better than cutting it off.
  if (isWide()) box.style.overflowWrap = "anywhere";
}

/**
 * Returns a ref for a block whose font shrinks until nothing sticks out of it, or until it has at most `maxLines`.
 * The block is fitted again when `content`, its size or its font changes.
 */
export function useFit<Box extends HTMLElement>(content: string, maxLines?: number) {
  const ref = useRef<Box>(null);
  useLayoutEffect(() => {
    const box = ref.current as Box;
    let frame = 0;
    // Fitting changes the box's size, which must not happen inside the observer's callback.
    const fitSoon = () => {
      cancelAnimationFrame(frame);
      frame = requestAnimationFrame(() => fit(box, maxLines));
    };
    const resizes = new ResizeObserver(fitSoon);
    fit(box, maxLines);
    resizes.observe(box);
    document.fonts.addEventListener("loadingdone", fitSoon);
    return () => {
      cancelAnimationFrame(frame);
      resizes.disconnect();
      document.fonts.removeEventListener("loadingdone", fitSoon);
    };
  }, [content, maxLines]);
  return ref;
}

interface Props {
  text: string;
  class?: string;
  /** Markup that shows `text`, if it is not to be shown plain. */
  children?: ComponentChildren;
}

/** A name or a word that takes the free width of its row, in at most two lines if it can. */
export function Fit({ text, class: className = "", children }: Props) {
  return (
    <span ref={useFit(text, 2)} class={`fit ${className}`}>
      {children ?? <bdi>{text}</bdi>}
    </span>
  );
}
