import type { Live } from "@inktable/sdk";
import { useEffect } from "preact/hooks";
import { t } from "../i18n";
import { isFramed } from "../page";
import { notify } from "../ui/Notices";

const LAST_WARNING_MS = 10_000;

/** Warns a player whose token is about to expire. A frame's parent is first given time to send a fresh one. */
export function useExpiryWarning(live: Live | undefined): void {
  const isExpiring = live?.tokenExpiresInMs !== undefined;
  useEffect(() => {
    const leftMs = live?.tokenExpiresInMs;
    if (leftMs === undefined) return;
    const warn = () => notify(t.sessionEndsIn(Math.ceil((live?.tokenExpiresInMs ?? 0) / 1000)));
    const lastMs = Math.min(LAST_WARNING_MS, leftMs / 2);
    if (!isFramed) warn();
    const timer = isFramed || leftMs > 2 * LAST_WARNING_MS ? setTimeout(warn, leftMs - lastMs) : undefined;
    return () => clearTimeout(timer);
  }, [live, isExpiring]);
}
