import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

/** Scales its content to fit its box. A phone's page scrolls instead, and its styles ignore the scale. */
export function Scaled({ most = 1, children }: { most?: number; children: ComponentChildren }) {
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const box = ref.current as HTMLElement;
    const content = box.firstElementChild as HTMLElement;
    const resizes = new ResizeObserver(() => {
      const scale = Math.min(most, box.clientWidth / content.offsetWidth, box.clientHeight / content.offsetHeight);
      box.style.setProperty("--scale", String(scale));
    });
    resizes.observe(box);
    resizes.observe(content);
    return () => resizes.disconnect();
  }, [most]);
  return (
    <div ref={ref} class="scaled">
      <div>{children}</div>
    </div>
  );
}
