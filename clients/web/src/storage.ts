/**
 * The browser's storage. A tab keeps the value that it first read or wrote, so two tabs can be two players, and a new
 * tab starts from the latest value. Where storage is blocked, values last until the page is closed.
 */

type EndingKey = "ending" | "table-ending";
type PlatformKey = "platform-name" | "sent-to-room";
type Key =
  "name" | TokenKey | PlatformKey | "language" | "muted" | "chat-read" | "code-hidden" | EndingKey | "ink" | LinkKey;
export type TokenKey = "token" | "table-token" | "platform-token";
type PassKey = `pass/${string}`;
type LinkKey = PassKey | `view/${string}`;
type SharedKey = "guests" | "departures" | "hidden-players" | "tips" | "word-lists";

const memory = new Map<Key | SharedKey, string>();

export function readStored(key: Key): string {
  const name = `inktable-${key}`;
  const held = memory.get(key);
  if (held !== undefined) return held;
  try {
    const value = sessionStorage.getItem(name) ?? localStorage.getItem(name) ?? "";
    sessionStorage.setItem(name, value);
    return value;
  } catch {
    return "";
  }
}

/** Sets a value for this page alone, in front of whatever is stored. */
export function holdInMemory(key: Key, value: string): void {
  memory.set(key, value);
}

/** Whether a value that was written would be gone after a reload. */
export function isOnlyInMemory(key: Key): boolean {
  return memory.has(key);
}

export function writeStored(key: Key, value: string): void {
  try {
    for (const storage of [sessionStorage, localStorage]) storage.setItem(`inktable-${key}`, value);
    memory.delete(key);
  } catch {
    memory.set(key, value);
  }
}

/** Replaces a value only where the old one is still stored, so that another tab's player stays the latest. */
export function replaceStored(key: Key, old: string, value: string): void {
  const name = `inktable-${key}`;
  if (memory.get(key) === old) memory.set(key, value);
  try {
    for (const storage of [sessionStorage, localStorage])
      if (storage.getItem(name) === old) storage.setItem(name, value);
  } catch {}
}

export function removeStored(key: Key): void {
  memory.delete(key);
  try {
    for (const storage of [sessionStorage, localStorage]) storage.removeItem(`inktable-${key}`);
  } catch {}
}

/** Reads a value that all tabs share, of which a tab keeps no copy. */
export function readShared(key: SharedKey): string {
  try {
    return memory.get(key) ?? localStorage.getItem(`inktable-${key}`) ?? "";
  } catch {
    return "";
  }
}

export function writeShared(key: SharedKey, value: string): void {
  try {
    localStorage.setItem(`inktable-${key}`, value);
  } catch {
    memory.set(key, value);
  }
}

export function passKeys(): PassKey[] {
  const keys: string[] = [...memory.keys()];
  try {
    const names = [...Object.keys(sessionStorage), ...Object.keys(localStorage)];
    keys.push(...names.map((name) => name.replace(/^inktable-/, "")));
  } catch {}
  return [...new Set(keys)].filter((key): key is PassKey => key.startsWith("pass/"));
}
