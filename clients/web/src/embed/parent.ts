/** The channel to the page that frames the app. Only that window is heard or told, and only at a listed origin. */

import { EMBED_VERSION, type FrameMessage, type ParentMessage } from "@inktable/sdk/embed";
import { embedOrigins, isFramed } from "../page";
import { takeHeldMessages } from "./early";

/** The origins that have been told "ready". Once the parent's is known, it is the only one. */
let origins: string[] = [];

/** Whether an origin is listed. As in a Content-Security-Policy, `*.` stands for one or more subdomains. */
function isListed(origin: string): boolean {
  return embedOrigins.some((listed) => {
    const [scheme = "", domain] = listed.split("*");
    return domain === undefined ? origin === listed : origin.startsWith(scheme) && origin.endsWith(domain);
  });
}

export function tellParent(message: FrameMessage): void {
  for (const origin of origins) parent.postMessage({ inktable: EMBED_VERSION, ...message }, origin);
}

function parse({ type, token, room, language }: Record<string, unknown>): ParentMessage | undefined {
  const text = (value: unknown) => (typeof value === "string" ? value : "");
  if (type === "enter") return { type, token: text(token), room: text(room), language: text(language) };
  return type === "token" ? { type, token: text(token) } : undefined;
}

/** Says "ready" once, and passes on what the parent sends. */
export function listenToParent(receive: (message: ParentMessage) => void): void {
  if (!isFramed) return;
  const hear = ({ source, origin, data }: MessageEvent) => {
    if (source !== parent || !isListed(origin) || data?.inktable !== EMBED_VERSION) return;
    const wasTold = origins.includes(origin);
    origins = [origin];
    if (!wasTold) tellParent({ type: "ready" });
    const message = parse(data);
    if (message) receive(message);
  };
  addEventListener("message", hear);
  // Not every browser names the parent. Then each exact origin is tried, and one under a wildcard must say "hello".
  const named = location.ancestorOrigins?.[0] ?? "";
  origins = isListed(named) ? [named] : [...new Set(embedOrigins)].filter((listed) => !listed.includes("*"));
  tellParent({ type: "ready" });
  takeHeldMessages().forEach(hear);
}
