import { useEffect, useState } from "preact/hooks";
import { Check } from "../../ui/Form";
import { List } from "../parts/List";
import { Page } from "../parts/Page";
import { PlayerLink, SanctionText } from "../parts/values";
import { filteredLink } from "../route";
import { api } from "../session";
import { texts } from "../texts";

const TYPING_PAUSE_MS = 250;
const QUERY_CHARS = 256;

export function Players({ filters }: { filters: URLSearchParams }) {
  const words = texts.players;
  const [query, sanctioned] = [filters.get("q") ?? "", filters.has("sanctioned")];
  // What has been typed and is not in the address yet.
  const [typed, setTyped] = useState<string>();
  const apply = (only: boolean) =>
    location.replace(filteredLink("players", { q: typed ?? query, sanctioned: only ? "1" : "" }));
  useEffect(() => {
    if (typed === query) setTyped(undefined);
    if (typed === undefined || typed === query) return;
    const timer = setTimeout(() => apply(sanctioned), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed, query, sanctioned]);
  return (
    <Page title={words.title}>
      <div class="panel">
        <div class="filters">
          <input
            type="search"
            dir="auto"
            aria-label={words.search}
            placeholder={words.search}
            maxLength={QUERY_CHARS}
            value={typed ?? query}
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
          <Check label={words.onlySanctioned} checked={sanctioned} onChange={apply} />
        </div>
        <List
          key={filters.toString()}
          label={words.title}
          fetchPage={(page) => api.moderation.listPlayers({ ...page, query: query.trim(), sanctioned })}
          rowsOf={(answer) => answer.players}
          keyOf={({ player }) => player?.id ?? ""}
          columns={[
            [words.name, ({ player }) => <PlayerLink player={player} />],
            [texts.id, ({ player }) => <code>{player?.id}</code>],
            [words.banned, ({ ban }) => ban && <SanctionText sanction={ban} />],
            [words.muted, ({ mute }) => mute && <SanctionText sanction={mute} />],
          ]}
          empty={words.none}
        />
      </div>
    </Page>
  );
}
