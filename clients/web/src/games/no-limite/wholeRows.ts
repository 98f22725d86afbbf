import { useLayoutEffect, useRef } from "preact/hooks";

/**
 * Returns a ref for a list that nobody can scroll, as on a TV. Its last entries are hidden until the rest fit whole.
 * A child with the class `more` is shown only if some are hidden. The list must be its children's offset parent.
 */
export function useWholeRows(applies: boolean, content: string) {
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!applies) return;
    const list = ref.current as HTMLDivElement;
    let frame = 0;
    // Trimming can change the list's size, which must not happen inside the observer's callback.
    const trimSoon = () => {
      cancelAnimationFrame(frame);
      frame = requestAnimationFrame(() => trim(list));
    };
    const resizes = new ResizeObserver(trimSoon);
    trim(list);
    resizes.observe(list);
    return () => {
      cancelAnimationFrame(frame);
      resizes.disconnect();
    };
  }, [applies, content]);
  return ref;
}

function trim(list: HTMLElement): void {
  const children = [...list.children] as HTMLElement[];
  const more = children.find((child) => child.matches(".more"));
  const shown = children.filter((child) => child !== more);
  for (const child of children) child.hidden = child === more;
  const sticksOut = (child?: HTMLElement) => !!child && child.offsetTop + child.offsetHeight > list.clientHeight + 1;
  while (shown.length > 1 && (sticksOut(shown.at(-1)) || sticksOut(more))) {
    (shown.pop() as HTMLElement).hidden = true;
    if (more) more.hidden = false;
  }
}
