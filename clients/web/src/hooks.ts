import { useEffect, useReducer, useState } from "preact/hooks";
import { report } from "./ui/Notices";

export function useRerender(): () => void {
  return useReducer((count: number) => count + 1, 0)[1] as () => void;
}

/** Rerenders the component at an interval, for anything that shows the clock. */
export function useTicks(everyMs: number): void {
  const rerender = useRerender();
  useEffect(() => {
    const timer = setInterval(rerender, everyMs);
    return () => clearInterval(timer);
  }, [everyMs, rerender]);
}

/** Returns a busy flag, and a function that runs work, shows its failure and resolves to whether it succeeded. */
export function useAction(): [boolean, (work: () => Promise<unknown>) => Promise<boolean>] {
  const [running, setRunning] = useState(0);
  const run = async (work: () => Promise<unknown>) => {
    setRunning((count) => count + 1);
    try {
      await work();
      return true;
    } catch (failure) {
      report(failure);
      return false;
    } finally {
      setRunning((count) => count - 1);
    }
  };
  return [running > 0, run];
}
