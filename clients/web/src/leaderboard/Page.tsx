import type { Client, ListLeaderboardResponse, Rating } from "@inktable/sdk";
import { useEffect, useState } from "preact/hooks";
import { numberFormat } from "../format";
import { GAMES, gameNamed } from "../games";
import { explain, shownName, t } from "../i18n";
import { asReader, clientFor, mayPlay, ownName, passes, player } from "../identity";
import "../styles/shell.css";
import { Action } from "../ui/Action";
import { Shell, Tabs } from "../ui/Shell";
import { texts } from "./texts";

const PAGE_SIZE = 50;
const rated = numberFormat(1);

export function Page({ parts }: { parts: string[] }) {
  const games = Object.values(GAMES);
  // The page opens on its first tab unless the address names another.
  const game = (gameNamed(parts[0]) ?? games[0])?.name ?? "";
  const link = (name: string) => `#/leaderboard/${name}`;
  return (
    <Shell title={t.leaderboards} subtitle={texts.pitch}>
      <Tabs label={t.game} current={link(game)} tabs={games.map(({ name, title }) => [link(name), title])} />
      <Board key={game} game={game} />
    </Shell>
  );
}

/** An entrant plays a tournament under an identity of its own, which has its own rating. */
async function ratingsAsEntrant(game: string): Promise<Rating[]> {
  const entered = passes().filter((pass) => pass.role === "entrant");
  const answers = await Promise.allSettled(
    entered.map((pass) => clientFor(pass.token).leaderboard(game, { pageSize: 1 })),
  );
  return answers.flatMap((answer) => (answer.status === "fulfilled" && answer.value.yours) || []);
}

function Board({ game }: { game: string }) {
  const [pages, setPages] = useState<ListLeaderboardResponse[]>([]);
  const [asEntrant, setAsEntrant] = useState<Rating[]>();
  const [failure, setFailure] = useState<unknown>();
  const pageToken = pages.at(-1)?.nextPageToken ?? "";
  const load = async () => {
    const list = (client: Client) => client.leaderboard(game, { pageSize: PAGE_SIZE, pageToken });
    const name = ownName();
    setPages([...pages, await (name && mayPlay() ? player.as(name, list) : asReader(list))]);
  };
  useEffect(() => void Promise.all([load(), ratingsAsEntrant(game).then(setAsEntrant)]).catch(setFailure), []);
  if (pages.length === 0 || !asEntrant) return <p class="card">{failure ? explain(failure) : t.connecting}</p>;

  // A game that ends between two pages can put a player on both.
  const ratings = [...new Map(pages.flatMap((page) => page.ratings).map((each) => [each.player?.id, each])).values()];
  const own = [pages[0]?.yours ?? [], asEntrant].flat().sort((a, b) => a.rank - b.rank);
  const [best] = own;
  return (
    <section class="card stack">
      <h2>{best ? texts.yours(best.rank, rated(best.rating)) : ratings.length > 0 ? texts.unrated : texts.nobody}</h2>
      {ratings.length > 0 && (
        <table class="figures">
          <thead>
            <tr>
              {["#", texts.player, texts.rating, texts.games, texts.wins].map((heading) => (
                <th key={heading} scope="col" class={heading === texts.player ? "who" : ""}>
                  {heading}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {ratings.map(({ player, rank, rating, games, wins }) => {
              const mine = own.some((each) => each.player?.id === player?.id);
              return (
                <tr key={player?.id} class={mine ? "mine" : ""}>
                  <td class={rank === 1 ? "leader" : ""}>{rank}</td>
                  <th scope="row" class="who">
                    <bdi>{shownName(player)}</bdi> {mine && <span class="tag gold">{t.you}</span>}
                  </th>
                  <td>
                    <b>{rated(rating)}</b>
                  </td>
                  <td>{games}</td>
                  <td>{wins}</td>
                </tr>
              );
            })}
          </tbody>
        </table>
      )}
      {pageToken && <Action onAction={load}>{texts.more}</Action>}
      <small>{texts.method}</small>
    </section>
  );
}
