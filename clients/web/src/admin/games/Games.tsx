import { t } from "../../i18n";
import { REFRESH_MS } from "../loading";
import { List } from "../parts/List";
import { LookUp, Page } from "../parts/Page";
import { GameLink, GameStatusTag, gameTitle, PlayerLinks } from "../parts/values";
import { api } from "../session";
import { texts } from "../texts";

export function Games() {
  const words = texts.games;
  return (
    <Page title={words.title} actions={<LookUp section="games" label={words.lookUp} />}>
      <div class="panel">
        <List
          label={words.title}
          fetchPage={api.platform.listLiveGames}
          rowsOf={(answer) => answer.games}
          keyOf={(game) => game.gameId}
          columns={[
            [texts.id, ({ gameId }) => <GameLink id={gameId} />],
            [t.game, ({ game }) => <span class="whole">{gameTitle(game)}</span>],
            [t.players, ({ players }) => <PlayerLinks players={players} />],
            [t.roundLabel, ({ table }) => table?.round || null],
            [texts.status, ({ table }) => <GameStatusTag status={table?.status} />],
          ]}
          empty={words.none}
          refreshMs={REFRESH_MS.list}
        />
      </div>
    </Page>
  );
}
