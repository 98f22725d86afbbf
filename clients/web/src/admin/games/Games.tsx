import { t } from "../../i18n";
import { REFRESH_MS } from "../loading";
import { List } from "../parts/List";
import { LookUp, Page } from "../parts/Page";
import { GameStatusTag, PlayerLinks } from "../parts/values";
import { filteredLink, link } from "../route";
import { api } from "../session";
import { texts } from "../texts";
import { FinishedGames } from "./FinishedGames";
import { GameId, GameKind } from "./labels";

const words = texts.games;

export function Games({ filters }: { filters: URLSearchParams }) {
  const finished = filters.has("finished");
  return (
    <Page title={words.title} actions={<LookUp section="games" label={words.lookUp} />}>
      <div class="panel">
        <nav class="tabs" aria-label={words.title}>
          <a href={link("games")} aria-current={finished ? undefined : "page"}>
            {words.running}
          </a>
          <a href={filteredLink("games", { finished: "1" })} aria-current={finished ? "page" : undefined}>
            {words.finished}
          </a>
        </nav>
        {finished ? <FinishedGames filters={filters} /> : <LiveGames />}
      </div>
    </Page>
  );
}

function LiveGames() {
  return (
    <List
      label={words.title}
      fetchPage={api.platform.listLiveGames}
      rowsOf={(answer) => answer.games}
      keyOf={(game) => game.gameId}
      columns={[
        [texts.id, ({ gameId, metadata }) => <GameId id={gameId} metadata={metadata} />],
        [t.game, ({ game, table }) => <GameKind game={game} practice={table?.practice} />],
        [t.players, ({ players }) => <PlayerLinks players={players} />],
        [t.roundLabel, ({ table }) => table?.round || null],
        [texts.status, ({ table }) => <GameStatusTag status={table?.status} />],
      ]}
      empty={words.none}
      refreshMs={REFRESH_MS.list}
    />
  );
}
