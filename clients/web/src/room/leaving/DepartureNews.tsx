import { Refusal } from "@inktable/sdk";
import { useEffect } from "preact/hooks";
import { useRerender } from "../../hooks";
import { headlineOf, t } from "../../i18n";
import { IconButton } from "../../ui/Icon";
import { departures, setNews } from "./departures";

const SENT_SHOWN_MS = 8000;

/** Says, above whichever page is open, that the room has yet to learn of the player's leaving, and how that ended. */
export function DepartureNews() {
  departures.onChange = useRerender();
  const { news } = departures;
  useEffect(() => {
    if (news?.kind !== "sent") return;
    const timer = setTimeout(() => setNews(undefined), SENT_SHOWN_MS);
    return () => clearTimeout(timer);
  }, [news]);
  const failure = news?.kind === "failed" ? news.failure : undefined;
  const why = failure && !(failure instanceof Refusal && failure.isPassing) ? headlineOf(failure) : "";
  return (
    <div aria-live="polite">
      {news && (
        <div class={`departure ${news.kind}`}>
          <p class="grow">
            {t.departure[news.kind]} {why}
          </p>
          {news.kind !== "waiting" && <IconButton icon="close" label={t.close} onClick={() => setNews(undefined)} />}
        </div>
      )}
    </div>
  );
}
