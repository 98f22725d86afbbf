import { translated } from "../../i18n";
import { en } from "./en";
import { es } from "./es";
import { it } from "./it";
import { pt } from "./pt";

/** The preview's own texts, which are loaded with it. */
export const texts = translated({ en, "pt-BR": pt, it, es });
