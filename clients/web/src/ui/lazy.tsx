import type { ComponentType } from "preact";
import { useEffect, useState } from "preact/hooks";
import { t } from "../i18n";

/** A component whose code is fetched when it is first shown. */
export function lazy<Props extends object>(load: () => Promise<ComponentType<Props>>): ComponentType<Props> {
  let Loaded: ComponentType<Props> | undefined;
  return (props) => {
    const [hasFailed, setFailed] = useState<boolean>();
    const keep = (component: ComponentType<Props>) => {
      Loaded = component;
      setFailed(false);
    };
    useEffect(() => void (Loaded || load().then(keep, () => setFailed(true))), []);
    // The server has been upgraded since this page was loaded, or is out of reach. The text asks for a reload.
    if (hasFailed) return <p class="watching">{t.reasons.MALFORMED}</p>;
    return Loaded ? <Loaded {...props} /> : null;
  };
}
