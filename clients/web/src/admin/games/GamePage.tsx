import { GameStatus, type GetScoreboardResponse, PauseCause, Replay, type Table, tableOf } from "@inktable/sdk";
import { useMemo } from "preact/hooks";
import { gameIn } from "../../games";
import { shownName, t } from "../../i18n";
import type { LoadedReplay } from "../../replay/loading";
import { REFRESH_MS, useLoad } from "../loading";
import { Act } from "../parts/Act";
import { Facts, Loaded, Page } from "../parts/Page";
import { AuditButton, GameStatusTag, gameTitle, PlayerLinks, Tag, Time } from "../parts/values";
import { link } from "../route";
import { api, may } from "../session";
import { texts } from "../texts";
import { entriesOf } from "./labels";
import { Watch, type Watched } from "./Watch";

/** Makes a function that loads a game's replay, and on each later call adds what has happened since. */
function follower(gameId: string): () => Promise<Watched> {
  let loaded: LoadedReplay | undefined;
  return async () => {
    if (loaded) {
      await loaded.replay.fetchMore();
    } else {
      const replay = await Replay.ofGame(api, gameId);
      const gameReplay = (await gameIn(replay.frames[0]?.view)?.definition.loadReplay?.()) ?? {};
      loaded = { replay, gameReplay, client: api, fromFile: false };
    }
    // A frame has the clock of its own moment, which in a quiet game is long past.
    const now = loaded.replay.isOver ? undefined : (await api.games.getGame({ gameId })).view;
    return { loaded, now };
  };
}

export function GamePage({ id, startMs }: { id: string; startMs: number | undefined }) {
  const follow = useMemo(() => follower(id), [id]);
  const watched = useLoad(follow, [follow], (value) =>
    value?.loaded.replay.isOver === false ? REFRESH_MS.watch : undefined,
  );
  const latest = watched.value?.loaded.replay.frames.at(-1);
  const table = latest && tableOf(latest);
  // Unlike the replay, this outlives the game's log.
  const result = useLoad(() => api.scores.getScoreboard({ gameId: id }), [id]).value;
  return (
    <Page
      title={gameTitle(gameIn(latest?.view)?.definition.name ?? result?.scoreboard?.game) || texts.games.one}
      back={[link("games"), texts.games.title]}
      tags={
        <>
          <GameStatusTag status={table?.status} />
          {result?.scoreboard?.practice && <Tag>{texts.games.practice}</Tag>}
        </>
      }
      actions={table && <Acts gameId={id} table={table} />}
    >
      <Loaded from={watched}>{(value) => <Watch watched={value} startMs={startMs} />}</Loaded>
      {(latest || result) && (
        <div class="panel">
          <Facts
            facts={[
              [texts.id, <code key="id">{id}</code>],
              [
                texts.games.began,
                latest && <Time key="began" ms={watched.value?.loaded.replay.frames[0]?.atMs ?? 0n} />,
              ],
              [
                t.players,
                <PlayerLinks
                  key="players"
                  players={watched.value?.loaded.replay.players ?? result?.players ?? []}
                  all
                />,
              ],
              [texts.games.metadata, pairs(entriesOf(result?.metadata ?? {}))],
              [texts.games.references, pairs(referencesIn(result))],
            ]}
          />
        </div>
      )}
    </Page>
  );
}

function referencesIn(result: GetScoreboardResponse | undefined): [string, string][] {
  return (result?.players ?? []).flatMap((player): [string, string][] => {
    const reference = result?.references[player.id];
    return reference ? [[shownName(player), reference]] : [];
  });
}

function pairs(entries: [string, string][]) {
  if (entries.length === 0) return null;
  return entries.map(([name, value], index) => (
    <div key={index}>
      <bdi>{name}</bdi>: <bdi>{value}</bdi>
    </div>
  ));
}

function Acts({ gameId, table: { status, pauseCause, roomId } }: { gameId: string; table: Table }) {
  const isHeld = status === GameStatus.PAUSED && pauseCause === PauseCause.REQUESTED;
  const { moderation, platform } = api;
  return (
    <>
      <AuditButton targetId={gameId} />
      {may("moderation") && (
        <>
          <a class="button" href={link("rooms", roomId)}>
            {texts.games.roomAndChat}
          </a>
          {status === GameStatus.PLAYING && (
            <Act texts={texts.acts.pause} run={(reason) => moderation.pauseGame({ gameId, reason })} />
          )}
          {isHeld && <Act texts={texts.acts.resume} run={(reason) => moderation.resumeGame({ gameId, reason })} />}
        </>
      )}
      {status !== GameStatus.ENDED && (
        <Act texts={texts.acts.end} danger run={(reason) => platform.endGame({ gameId, reason })} />
      )}
    </>
  );
}
