/** Routes live in the fragment, so a join code is never in a server's or a proxy's log. */

import { useEffect, useState } from "preact/hooks";

export type Route = { page: "home" } | { page: "room"; code: string } | { page: "table"; room: string };

export const HOME = "#/";

export function roomLink(code: string): string {
  return `#/${code.replace(/[^a-z0-9]/gi, "").toUpperCase()}`;
}

/** By join code, or once joined by the room's id, which is safe to show on a stream. */
export function tableLink(room: string): string {
  return `#/table/${room}`;
}

function current(): Route {
  const [, first = "", second] = location.hash.split("/");
  if (first === "table" && second) return { page: "table", room: second };
  return first ? { page: "room", code: first } : { page: "home" };
}

export function useRoute(): Route {
  const [route, setRoute] = useState(current);
  useEffect(() => {
    const changed = () => setRoute(current());
    addEventListener("hashchange", changed);
    return () => removeEventListener("hashchange", changed);
  }, []);
  return route;
}
