import { create } from "@bufbuild/protobuf";
import { type Withheld, WithheldSchema } from "./gen/inktable/v1/content_pb.js";

const WITHHELD_TEXT = "***";

export function nothingWithheld(): Withheld {
  return create(WithheldSchema);
}

/**
 * Hides the text of the withheld guesses in a view, an event, a frame or a list of them. The value is not changed:
 * the parts that hold such a guess are copied, and the rest are shared. In any game, a typed guess is a message with
 * an `id`, a `text` and `withheld`.
 */
export function hideWithheld<T>(value: T, withheld: Withheld): T {
  if (withheld.guessIds.length === 0) return value;
  const ids = new Set<unknown>(withheld.guessIds);
  // A replay's frames share most of their parts, and their copies must too.
  const done = new Map<object, unknown>();
  const copyOf = (part: Record<string, unknown>): unknown => {
    if (part.withheld === false && "text" in part && ids.has(part.id)) {
      return { ...part, text: WITHHELD_TEXT, withheld: true };
    }
    const entries = Object.entries(part).map(([key, held]) => [key, hide(held)] as const);
    if (entries.every(([key, held]) => held === part[key])) return part;
    return Array.isArray(part) ? entries.map(([, held]) => held) : Object.fromEntries(entries);
  };
  const hide = (part: unknown): unknown => {
    if (typeof part !== "object" || !part || part instanceof Uint8Array) return part;
    if (!done.has(part)) done.set(part, copyOf(part as Record<string, unknown>));
    return done.get(part);
  };
  return hide(value) as T;
}
