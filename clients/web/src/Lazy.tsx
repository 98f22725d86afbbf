import type { ComponentType } from "preact";
import { useEffect, useState } from "preact/hooks";
import { t } from "./i18n";
import type { LazyPage } from "./route";
import { StatusPage } from "./ui/StatusPage";

type Page = ComponentType<{ parts: string[] }>;

const PAGES: Record<LazyPage, () => Promise<{ Page: Page }>> = {
  replay: () => import("./replay/Page"),
  t: () => import("./tournament/Page"),
  season: () => import("./season/Page"),
  broadcast: () => import("./broadcast/Page"),
  leaderboard: () => import("./leaderboard/Page"),
};

export function Lazy({ page, parts }: { page: LazyPage; parts: string[] }) {
  const [loaded, setLoaded] = useState<{ Page: Page } | "failed">();
  useEffect(() => void PAGES[page]().then(setLoaded, () => setLoaded("failed")), [page]);
  if (typeof loaded === "object") return <loaded.Page parts={parts} />;
  return <StatusPage title={loaded ? t.reasons.MALFORMED : t.connecting} />;
}
