/** The parts of an ending that the app's first load can do without. */

import type { ComponentType } from "preact";
import { useEffect, useState } from "preact/hooks";
import { t } from "../i18n";

function lazy(load: () => Promise<ComponentType>): ComponentType {
  let Loaded: ComponentType | undefined;
  return () => {
    const [hasFailed, setFailed] = useState<boolean>();
    const keep = (component: ComponentType) => {
      Loaded = component;
      setFailed(false);
    };
    useEffect(() => void (Loaded || load().then(keep, () => setFailed(true))), []);
    // The server has been upgraded since this page was loaded, or is out of reach. The text asks for a reload.
    if (hasFailed) return <p class="watching">{t.reasons.MALFORMED}</p>;
    return Loaded ? <Loaded /> : null;
  };
}

export const Gallery = lazy(async () => (await import("./gallery/Gallery")).Gallery);
export const TvEnding = lazy(async () => (await import("./tv/TvEnding")).TvEnding);
