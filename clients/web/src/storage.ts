/** What the browser remembers. Where storage is blocked, it lasts until the page is closed. */

type Key = "name" | "token" | "table-token" | "language" | "muted" | "code-hidden" | "results-seen";

const memory = new Map<Key, string>();

export function recall(key: Key): string {
  try {
    return memory.get(key) ?? localStorage.getItem(`inktable-${key}`) ?? "";
  } catch {
    return "";
  }
}

export function remember(key: Key, value: string): void {
  try {
    localStorage.setItem(`inktable-${key}`, value);
  } catch {
    memory.set(key, value);
  }
}
