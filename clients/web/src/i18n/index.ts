import { isBlankName, Refusal } from "@inktable/sdk";
import { isFramed, parameter, reloadWith } from "../page";
import { isOnlyInMemory, writeStored } from "../storage";
import type { en } from "./en";
import type { es } from "./es";
import type { it } from "./it";
import { LANGUAGES, type Language, language, pack, spoken } from "./language";
import type { pt } from "./pt";

export { LANGUAGES, type Language, language };

/** The pack's texts from a folder, given relative to `packs/`. `Versions` proves that every language has them all. */
export function packed<Versions extends { en: unknown } & Record<Language, Versions["en"]>>(folder: string) {
  return pack[`${folder}/${language.split("-")[0]}.ts`] as Versions["en"];
}

export const t = packed<{ en: typeof en; "pt-BR": typeof pt; it: typeof it; es: typeof es }>("..");

/** Picks the player's language from texts that are loaded with a page of their own. None may lack a text. */
export function translated<Texts>(versions: { en: Texts } & Record<Language, NoInfer<Texts>>): Texts {
  return versions[language];
}

export function setLanguage(chosen: string): void {
  writeStored("language", chosen);
  const needsAddress = isFramed || isOnlyInMemory("language") || parameter("lang") || parameter("chosen-lang");
  if (needsAddress) reloadWith("chosen-lang", chosen);
  else location.reload();
}

/** Takes the platform's language, unless the player has picked one. Returns whether the page is reloading for it. */
export function suggestLanguage(tag: string): boolean {
  const changes = !spoken(parameter("chosen-lang")) && (spoken(tag) ?? language) !== language;
  if (changes) reloadWith("lang", tag);
  return changes;
}

/** A person's name, or "Anonymous" for an erased player, whose name is empty, and for an old blank name. */
export function shownName(person: { name: string } | undefined): string {
  return person && !isBlankName(person.name) ? person.name : t.anonymous;
}

/** The name of a deck's language, in the player's language, as it is written inside a sentence. */
export function languageWord(tag: string): string {
  try {
    return new Intl.DisplayNames(language, { type: "language" }).of(tag) ?? tag;
  } catch {
    return tag;
  }
}

/** The same, for a label. */
export function languageName(tag: string): string {
  const name = languageWord(tag);
  return name.charAt(0).toUpperCase() + name.slice(1);
}

export function dateAndTime(date: Date): string {
  return date.toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });
}

/** Why a platform's token no longer works. */
export function sessionEnd(failure: unknown): string {
  return failure instanceof Refusal && failure.reason === "TOKEN_EXPIRED" ? t.sessionExpired : t.signedOut;
}

/** Why something failed, in the player's language. */
export function explain(failure: unknown): string {
  return [headlineOf(failure), ...sanctionOf(failure)].join(" ");
}

/** When a ban or a mute ends and why it was given, as far as the refusal says. */
export function sanctionOf(failure: unknown): string[] {
  if (!(failure instanceof Refusal) || !["PLAYER_BANNED", "PLAYER_MUTED"].includes(failure.reason)) return [];
  const [untilMs, reason] = [Number(failure.metadata.until_ms), failure.metadata.reason];
  const until = untilMs > 0 && dateAndTime(new Date(untilMs));
  return [...(until ? [t.sanctionEnds(until)] : []), ...(reason ? [t.sanctionReason(reason)] : [])];
}

/** A page that is loaded lazily adds the wording of its own refusals here. */
export const headlines: ((refusal: Refusal) => string | undefined)[] = [];

/** The first sentence of `explain`. */
export function headlineOf(failure: unknown): string {
  if (!(failure instanceof Refusal)) {
    console.error(failure);
    return t.reasons.INTERNAL;
  }
  const own = headlines.map((headline) => headline(failure)).find(Boolean);
  if (own) return own;
  const { min, max, needed, found, why = "" } = failure.metadata;
  if (failure.reason === "PRIVATE" && why === "own_deck") return t.wordsStillSecret;
  if (failure.metadata.permission === "other_rooms") return t.onlyOneRoom;
  if (failure.metadata.permission === "change_name" && why === "moderator") return t.nameIsFixed;
  if (failure.reason === "WRONG_PLAYER_COUNT" && min && max) return t.playersNeeded(min, max);
  if (failure.reason === "DECK_UNSUITABLE" && needed && found) return t.deckTooSmall(needed, found);
  if (failure.reason === "BOTS_CANNOT_PLAY") return t.botsCannot[why] ?? t.reasons.BOTS_CANNOT_PLAY;
  return t.reasons[failure.reason] ?? failure.message;
}
