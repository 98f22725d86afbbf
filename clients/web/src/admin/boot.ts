import { loadPack } from "../i18n/language";

void loadPack().then(() => import("./main"));
