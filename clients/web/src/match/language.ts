import { language } from "../i18n";

/** The language of the words in a game with bots or strangers: the player's, if the sketchbook has it. */
export const matchLanguage = language === "es" ? "en" : language;
