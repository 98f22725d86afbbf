/** Warns the parent before its token expires. */

import { appUrl } from "../page";
import { tellParent } from "./parent";
import { claimsOf } from "./tokens";

const NOTICE_MS = 60_000;
const CHECK_EVERY_MS = 1000;

let timer: ReturnType<typeof setInterval> | undefined;
let clockErrorMs: Promise<number> | undefined;

/** How far the device's clock is ahead of the server's, to within a second or so. */
async function measureClock(): Promise<number> {
  const reply = await fetch(`${appUrl}/`, { method: "HEAD", cache: "no-store" }).catch(() => undefined);
  return Date.now() - Date.parse(reply?.headers.get("date") ?? "") || 0;
}

/** Warns a minute ahead, or halfway through a shorter life. The server must have accepted the token. */
export async function watchExpiry(token: string): Promise<void> {
  clockErrorMs ??= measureClock();
  const endsAt = Number(claimsOf(token).exp) * 1000 + (await clockErrorMs);
  const warnAt = endsAt - Math.min(NOTICE_MS, (endsAt - Date.now()) / 2);
  clearInterval(timer);
  // One long timer would stand still while the device sleeps.
  timer = setInterval(() => {
    if (Date.now() < warnAt) return;
    clearInterval(timer);
    tellParent({ type: "tokenExpiring", inMs: Math.max(0, endsAt - Date.now()) });
  }, CHECK_EVERY_MS);
}
