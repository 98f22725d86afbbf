import { lazy } from "../../ui/lazy";

export const OwnWords = lazy(async () => (await import("./OwnWords")).OwnWords);
