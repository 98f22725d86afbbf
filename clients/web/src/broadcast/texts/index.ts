import { translated } from "../../i18n";
import { en } from "./en";
import { es } from "./es";
import { it } from "./it";
import { pt } from "./pt";

export const texts = translated({ en, "pt-BR": pt, it, es });
