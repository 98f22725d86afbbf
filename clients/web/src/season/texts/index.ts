import { translated } from "../../i18n";
import { en } from "./en";
import { es } from "./es";
import { it } from "./it";
import { pt } from "./pt";

/** The season pages' own texts, which are loaded with them. */
export const st = translated({ en, "pt-BR": pt, it, es });
