/**
 * Gives the browser's Back to whatever is on top of the page: a dialog, or a running game.
 *
 * Each such layer has a history entry with the page's own address, so the router sees no change. An entry stays when
 * its layer closes in another way, because going back takes time and would race with a link that is followed
 * meanwhile. The next layer uses that entry again, and Back skips those that are left over.
 */

import { useLayoutEffect, useRef } from "preact/hooks";

const layers: { current: () => void }[] = [];
/** The first address of each page that has changed its own. Its earlier entries still have that one. */
const firstAddresses = new Map<string, string>();
/** The entry that the browser was last known to be at. */
let at = here();

/** `depth` counts the entries above the page's own. It is missing until a layer has opened on the page. */
function here(): { hash: string; depth: number | undefined } {
  return { hash: firstAddresses.get(location.hash) ?? location.hash, depth: history.state?.depth };
}

/** Gives the page another address, without a navigation. */
export function replaceAddress(link: string): void {
  firstAddresses.set(link, here().hash);
  history.replaceState(history.state, "", link);
}

function addEntries(): void {
  try {
    if (layers.length > 0 && here().depth === undefined) {
      // Otherwise closing a dialog would scroll to where the page was when the entry was made.
      history.scrollRestoration = "manual";
      history.replaceState({ depth: 0 }, "");
    }
    for (let depth = (here().depth ?? 0) + 1; depth <= layers.length; depth++) history.pushState({ depth }, "");
  } catch {
    // Safari refuses a page that changes its history too often. Back then does what it usually does.
  }
  at = here();
}

addEventListener("popstate", () => {
  const [from, to] = [at, here()];
  at = to;
  if (to.hash !== from.hash) return;
  const top = layers.at(-1);
  if (to.depth !== undefined && to.depth < (from.depth ?? 0)) {
    if (top) top.current();
    else history.back();
  }
  // A layer that is still there after the next render needs its entry again.
  setTimeout(addEntries);
});

/** While the component is the top layer, Back calls `onBack` and stays on the page. */
export function useBack(onBack: () => void, kind: "dialog" | "page"): void {
  const layer = useRef(onBack);
  layer.current = onBack;
  useLayoutEffect(() => {
    // A game can begin under a dialog that is already open.
    if (kind === "page") layers.unshift(layer);
    else layers.push(layer);
    addEntries();
    return () => void layers.splice(layers.indexOf(layer), 1);
  }, [kind]);
}
