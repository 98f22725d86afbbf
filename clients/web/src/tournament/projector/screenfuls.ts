import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

// These sizes are those of projector.css.
const ROW_REM = 1.75;
const AROUND_ROWS_REM = 3.5;
const COLUMN_REM = 28;

/**
 * Measures how much fits in `area`, since nobody can scroll a projector. The standings' rows have a fixed height. The
 * tables' cards do not, so the browser pours them into the columns of `flow`, which run on to the side.
 */
export function useScreenfuls() {
  const [area, flow] = [useRef<HTMLDivElement>(null), useRef<HTMLDivElement>(null)];
  const [fit, setFit] = useState({ rows: 1, columns: 1, tableScreens: 1 });
  const measure = () => {
    if (!area.current || !flow.current) return;
    const rem = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
    const { clientWidth, clientHeight } = area.current;
    const rows = Math.max(1, Math.floor((clientHeight / rem - AROUND_ROWS_REM) / ROW_REM));
    const columns = clientWidth / rem >= 2 * COLUMN_REM ? 2 : 1;
    // Each screenful but the last is followed by a gap of 1 rem.
    const tableScreens = Math.max(1, Math.ceil(flow.current.scrollWidth / (clientWidth + rem)));
    const next = { rows, columns, tableScreens };
    setFit((known) => (JSON.stringify(known) === JSON.stringify(next) ? known : next));
  };
  useLayoutEffect(measure);
  useEffect(() => {
    const resizes = new ResizeObserver(measure);
    resizes.observe(area.current as HTMLDivElement);
    document.fonts.addEventListener("loadingdone", measure);
    return () => {
      resizes.disconnect();
      document.fonts.removeEventListener("loadingdone", measure);
    };
  }, []);
  return { area, flow, ...fit };
}
