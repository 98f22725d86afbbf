/** The parts of an ending that the app's first load can do without. */

import { lazy } from "../ui/lazy";

export const Gallery = lazy(async () => (await import("./gallery/Gallery")).Gallery);
export const TvEnding = lazy(async () => (await import("./tv/TvEnding")).TvEnding);
