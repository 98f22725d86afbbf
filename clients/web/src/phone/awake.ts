import { useEffect } from "preact/hooks";

/** Keeps the screen on, where the browser allows that: over HTTPS, and in a frame only if its parent permits it. */
export function useWakeLock(wanted = true): void {
  useEffect(() => {
    if (!wanted || !navigator.wakeLock) return;
    let held: Promise<WakeLockSentinel | undefined> = Promise.resolve(undefined);
    const request = () => {
      held = held.then((lock) => {
        if ((lock && !lock.released) || document.hidden) return lock;
        return navigator.wakeLock.request().catch(() => undefined);
      });
    };
    // A browser drops the lock whenever the page is hidden, and Safari may grant it only during a tap.
    const events = ["visibilitychange", "click"];
    for (const event of events) document.addEventListener(event, request);
    request();
    return () => {
      for (const event of events) document.removeEventListener(event, request);
      void held.then((lock) => lock?.release());
    };
  }, [wanted]);
}
