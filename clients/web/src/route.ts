/** Routes live in the fragment, so a join code is never in a server's or a proxy's log. */

import { useLayoutEffect, useState } from "preact/hooks";
import { writeStored } from "./storage";

/** Pages whose code is loaded when they are first opened. Each reads the rest of its address itself. */
const LAZY_PAGES = ["replay", "t", "leaderboard", "season", "broadcast"] as const;
export type LazyPage = (typeof LAZY_PAGES)[number];

export type Route =
  | { page: "home" }
  | { page: "leave" }
  | { page: "room"; code: string }
  | { page: "table"; room: string }
  | { page: "enter"; token: string; room: string }
  | { page: LazyPage; parts: string[] };

export const HOME = "#/";
/** The way back to the platform. */
export const LEAVE = "#/leave";
const VIEW = "?view=";

export function isRoomId(room: string): boolean {
  return /^[a-z2-7]{16}$/.test(room);
}

export function roomLink(code: string): string {
  return `#/${code.replace(/[^a-z0-9]/gi, "").toUpperCase()}`;
}

/** The table view's address. `room` is a join code, or once joined the room's id, which is safe to stream. */
export function tableLink(room: string): string {
  return `#/table/${room}`;
}

export function replayLink(gameId: string): string {
  return `#/replay/${gameId}`;
}

export function tournamentLink(...parts: string[]): string {
  return ["#/t", ...parts].join("/");
}

export function seasonLink(seasonId: string): string {
  return `#/season/${seasonId}`;
}

export function broadcastLink(id: string, ...words: string[]): string {
  return ["#/broadcast", id, ...words].join("/");
}

/** Makes a link to a table view, a replay or a tournament open for anyone, given a view-only token for it. */
export function withView(link: string, token = ""): string {
  return token ? link + VIEW + token : link;
}

/** Keeps a view-only link's token for the thing that the link names, and takes it out of the address bar. */
function takeViewToken(): void {
  const [link = "", token] = location.hash.split(VIEW);
  if (token === undefined) return;
  const id = link.split("/")[2];
  if (id && /^[\w.-]+$/.test(token)) writeStored(`view/${id}`, token);
  history.replaceState(null, "", link);
}

function current(): Route {
  takeViewToken();
  const [, first = "", ...parts] = location.hash.split("/");
  const [second, lazy] = [parts[0], LAZY_PAGES.find((page) => page === first)];
  if (lazy) return { page: lazy, parts };
  if (first === "leave") return { page: "leave" };
  if (first === "enter")
    return second
      ? { page: "enter", token: second, room: parts.slice(1, parts[1] === "t" ? 3 : 2).join("/") }
      : { page: "home" };
  if (first === "table" && second) return { page: "table", room: second };
  return first ? { page: "room", code: first } : { page: "home" };
}

export function useRoute(): Route {
  const [route, setRoute] = useState(current);
  useLayoutEffect(() => {
    const changed = () => setRoute(current());
    addEventListener("hashchange", changed);
    return () => removeEventListener("hashchange", changed);
  }, []);
  return route;
}
