/**
 * Keeps a copy of the page and of the files that it has loaded, for `public/service-worker.js`. A reload without a
 * network then shows the app, which reconnects by itself. An installed app has no other way out of an error page.
 */

import { appUrl } from "../page";

const SCOPE = `${appUrl}/`;
const APP_FILE = /^(assets\/|brand\/|icon\.svg$)/;

export function keepOfflineCopy(): void {
  // A frame is reloaded by its parent, which needs the network itself. Without a copy the app still works.
  if (parent === window && "serviceWorker" in navigator) keep().catch(() => {});
}

async function keep(): Promise<void> {
  if (!(await navigator.serviceWorker.register(`${SCOPE}service-worker.js`))) return;
  const page = await fetch(SCOPE);
  const html = await page.clone().text();
  // The server may have been upgraded since this page was loaded, and its new page needs other files.
  const script = document.querySelector('script[type="module"]')?.getAttribute("src");
  if (!script || !html.includes(script)) return;
  const kept = await caches.match(SCOPE, { cacheName: SCOPE, ignoreVary: true });
  if ((await kept?.text()) !== html) await caches.delete(SCOPE);
  const cache = await caches.open(SCOPE);
  await cache.put(SCOPE, page);
  const copied = new Set<string>();
  new PerformanceObserver((loaded) => {
    for (const { name } of loaded.getEntries()) {
      if (copied.has(name) || !name.startsWith(SCOPE) || !APP_FILE.test(name.slice(SCOPE.length))) continue;
      copied.add(name);
      cache.add(name).catch(() => {});
    }
  }).observe({ type: "resource", buffered: true });
}
