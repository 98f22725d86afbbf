import type { ComponentType } from "preact";
import { useEffect, useState } from "preact/hooks";
import { t } from "./i18n";
import { Doorstep } from "./room/Doorstep";
import type { LazyPage } from "./route";

type Page = ComponentType<{ parts: string[] }>;

const PAGES: Record<LazyPage, () => Promise<{ Page: Page }>> = {
  replay: () => import("./replay/Page"),
  t: () => import("./tournament/Page"),
  leaderboard: () => import("./leaderboard/Page"),
};

export function Lazy({ page, parts }: { page: LazyPage; parts: string[] }) {
  const [loaded, setLoaded] = useState<{ Page: Page } | "failed">();
  useEffect(() => void PAGES[page]().then(setLoaded, () => setLoaded("failed")), [page]);
  if (typeof loaded === "object") return <loaded.Page parts={parts} />;
  return <Doorstep title={loaded ? t.reasons.MALFORMED : t.connecting} />;
}
