// Opens the app while the network is down, from the copy that `src/phone/offline.ts` keeps. The network is always
// asked first, so no old version is ever served in place of a new one. Calls and the console are left alone.

const { scope } = self.registration;
const APP_FILE = /^(assets\/|brand\/|icon\.svg$)/;

self.addEventListener("install", () => self.skipWaiting());

self.addEventListener("fetch", (event) => {
  const { request } = event;
  const [address] = request.url.split(/[?#]/);
  const isPage = request.mode === "navigate" && address === scope;
  const isFile = address.startsWith(scope) && APP_FILE.test(address.slice(scope.length));
  if (request.method !== "GET" || !(isPage || isFile)) return;
  const copy = async () => (await caches.match(address, { cacheName: scope, ignoreVary: true })) ?? Response.error();
  event.respondWith(fetch(request).catch(copy));
});
