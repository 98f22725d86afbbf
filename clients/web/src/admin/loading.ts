import { useEffect, useMemo, useState } from "preact/hooks";
import { handleFailure } from "./session";

/** How often a page reads its data again, while the tab is visible. */
export const REFRESH_MS = { watch: 1000, room: 2000, list: 5000 };

export interface Loading<T> {
  /** The latest value. It stays when a refresh fails. */
  value?: T | undefined;
  problem?: string | undefined;
  reload(): void;
}

/** Milliseconds between loads, which may depend on the latest value. Undefined loads no more. */
type Interval<T> = number | ((value: T | undefined) => number | undefined);

const reloaders = new Set<() => void>();

/** Reads everything on the page again, after an act. */
export function reloadAll(): void {
  for (const reload of reloaders) reload();
}

/** Loads a value whenever `inputs` change, and again at an interval. Its loads never overlap. */
export function useLoad<T>(load: () => Promise<T>, inputs: unknown[], interval?: Interval<T>): Loading<T> {
  const [result, setResult] = useState<{ of: unknown; value?: T | undefined; problem?: string }>();
  const loader = useMemo(() => {
    let [running, isStale, stopped] = [false, false, false];
    let value: T | undefined;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const everyMs = () => (typeof interval === "function" ? interval(value) : interval);
    const reload = async (): Promise<void> => {
      clearTimeout(timer);
      isStale = running;
      if (running || stopped) return;
      running = true;
      try {
        value = await load();
        if (!stopped) setResult({ of: loader, value });
      } catch (failure) {
        if (!stopped) setResult({ of: loader, value, problem: handleFailure(failure) });
      }
      running = false;
      if (isStale) return reload();
      if (everyMs() && !stopped) timer = setTimeout(refresh, everyMs());
    };
    const refresh = () => void (everyMs() && !document.hidden && reload());
    const stop = () => {
      stopped = true;
      clearTimeout(timer);
    };
    return { reload, refresh, stop };
  }, inputs);
  useEffect(() => {
    void loader.reload();
    reloaders.add(loader.reload);
    document.addEventListener("visibilitychange", loader.refresh);
    return () => {
      loader.stop();
      reloaders.delete(loader.reload);
      document.removeEventListener("visibilitychange", loader.refresh);
    };
  }, [loader]);
  return { ...(result?.of === loader ? result : {}), reload: loader.reload };
}
