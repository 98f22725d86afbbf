/** What tells one game from another in a list. */

import { GameLink, gameTitle, Tag } from "../parts/values";
import { texts } from "../texts";

type Metadata = Record<string, string>;

export function entriesOf(metadata: Metadata): [string, string][] {
  return Object.entries(metadata).sort(([one], [other]) => one.localeCompare(other));
}

export function GameId({ id, metadata }: { id: string; metadata: Metadata }) {
  const summary = entriesOf(metadata).map((entry) => entry.join(": "));
  return (
    <>
      <GameLink id={id} />
      {summary.length > 0 && <bdi class="under excerpt">{summary.join(" · ")}</bdi>}
    </>
  );
}

export function GameKind({ game, practice }: { game: string; practice: boolean | undefined }) {
  return (
    <>
      <span class="whole">{gameTitle(game)}</span> {practice && <Tag>{texts.games.practice}</Tag>}
    </>
  );
}
