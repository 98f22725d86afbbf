/** Routes live in the fragment, as `#/<section>/<id>/<more>?<filters>`, so that every view can be linked. */

import { useEffect } from "preact/hooks";
import { useRerender } from "../hooks";

export type Section = "" | "reports" | "players" | "rooms" | "games" | "webhooks" | "audit";

export interface Route {
  section: string;
  id: string;
  more: string;
  filters: URLSearchParams;
}

export function link(section: Section, ...parts: (string | number)[]): string {
  return [`#/${section}`, ...parts.map(encodeURIComponent)].join("/");
}

/** A list's address, with those of its filters that are set. */
export function filteredLink(section: Section, filters: Record<string, string>): string {
  const query = new URLSearchParams(Object.entries(filters).filter(([, value]) => value)).toString();
  return link(section) + (query && `?${query}`);
}

function decoded(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

export function useRoute(): Route {
  const rerender = useRerender();
  useEffect(() => {
    addEventListener("hashchange", rerender);
    return () => removeEventListener("hashchange", rerender);
  }, [rerender]);
  const [path = "", ...query] = location.hash.split("?");
  const [, section = "", id = "", more = ""] = path.split("/").map(decoded);
  return { section, id, more, filters: new URLSearchParams(query.join("?")) };
}
