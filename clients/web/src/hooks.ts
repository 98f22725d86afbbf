import { useEffect, useReducer, useState } from "preact/hooks";
import { report } from "./ui/Notices";

export function useRedraw(): () => void {
  return useReducer((count: number) => count + 1, 0)[1] as () => void;
}

/** Redraws this often, for what follows the clock. */
export function useTicks(everyMs: number): void {
  const redraw = useRedraw();
  useEffect(() => {
    const timer = setInterval(redraw, everyMs);
    return () => clearInterval(timer);
  }, [everyMs, redraw]);
}

/** Runs work for a control: says whether it is running, and shows its refusal. Resolves to whether it worked. */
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
