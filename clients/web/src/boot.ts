import { holdMessages } from "./embed/early";
import { loadPack } from "./i18n/language";

// Modules read their texts as they are evaluated, so the app waits for those of the player's language.
holdMessages();
void loadPack().then(() => import("./main"));
