import { packed } from "../../i18n";
import type { en } from "./en";
import type { es } from "./es";
import type { it } from "./it";
import type { pt } from "./pt";

export const texts = packed<{ en: typeof en; "pt-BR": typeof pt; it: typeof it; es: typeof es }>("../../ending/texts");
