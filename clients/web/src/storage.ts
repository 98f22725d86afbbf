/**
 * What the browser remembers. A tab keeps what it first read or wrote, so another tab can be another player, and a new
 * tab starts from the latest. Where storage is blocked, it lasts until the page is closed.
 */

type Key = "name" | TokenKey | "platform-name" | "language" | "muted" | "code-hidden" | "results-seen" | PassKey;
export type TokenKey = "token" | "table-token" | "platform-token";
type PassKey = `pass/${string}`;

const memory = new Map<Key, string>();

export function recall(key: Key): string {
  const name = `inktable-${key}`;
  try {
    const value = memory.get(key) ?? sessionStorage.getItem(name) ?? localStorage.getItem(name) ?? "";
    sessionStorage.setItem(name, value);
    return value;
  } catch {
    return memory.get(key) ?? "";
  }
}

export function remember(key: Key, value: string): void {
  try {
    for (const storage of [sessionStorage, localStorage]) storage.setItem(`inktable-${key}`, value);
  } catch {
    memory.set(key, value);
  }
}

/** Only where the old value stands, so another tab's player stays the latest. */
export function renew(key: Key, old: string, value: string): void {
  const name = `inktable-${key}`;
  if (memory.get(key) === old) memory.set(key, value);
  try {
    for (const storage of [sessionStorage, localStorage])
      if (storage.getItem(name) === old) storage.setItem(name, value);
  } catch {}
}

export function forget(key: Key): void {
  memory.delete(key);
  try {
    for (const storage of [sessionStorage, localStorage]) storage.removeItem(`inktable-${key}`);
  } catch {}
}

export function passKeys(): PassKey[] {
  const keys: string[] = [...memory.keys()];
  try {
    const names = [...Object.keys(sessionStorage), ...Object.keys(localStorage)];
    keys.push(...names.map((name) => name.replace(/^inktable-/, "")));
  } catch {}
  return [...new Set(keys)].filter((key): key is PassKey => key.startsWith("pass/"));
}
