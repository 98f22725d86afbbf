/** Chooses the player's language and fetches its texts. This runs before the rest of the app is evaluated. */

import { parameter } from "../page";
import { readStored } from "../storage";

export const LANGUAGES = { en: "English", "pt-BR": "Português", it: "Italiano", es: "Español" };
export type Language = keyof typeof LANGUAGES;

export function spoken(tag: string | null): Language | undefined {
  return (Object.keys(LANGUAGES) as Language[]).find(
    (known) => known.split("-")[0] === tag?.toLowerCase().split("-")[0],
  );
}

/** The player's choice on this page, the platform's, an earlier choice, or one of the browser's languages. */
function choose(): Language {
  const tags = [parameter("chosen-lang"), parameter("lang"), readStored("language"), ...navigator.languages];
  return tags.map(spoken).find(Boolean) ?? "en";
}

export const language = choose();

const PACKS = {
  en: () => import("./packs/en"),
  "pt-BR": () => import("./packs/pt"),
  it: () => import("./packs/it"),
  es: () => import("./packs/es"),
};

/** The language's texts for the first load, by the paths of their files. */
export let pack: Record<string, unknown>;

export async function loadPack(): Promise<void> {
  pack = (await PACKS[language]()).default;
}
