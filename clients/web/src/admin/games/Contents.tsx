/** What the players have made up to the moment on the screen, for a moderator to take down. */

import { type Replay, tableOf } from "@inktable/sdk";
import { useMemo, useState } from "preact/hooks";
import type { GameReplay } from "../../games/definition";
import { t } from "../../i18n";
import { useGame } from "../../room/context";
import { TakeDown } from "../parts/acts";
import { PAGE_SIZE } from "../parts/List";
import { Panel } from "../parts/Page";
import { PlayerLink, Tag } from "../parts/values";
import { may } from "../session";
import { texts } from "../texts";

interface Props {
  replay: Replay;
  /** Is called when a dialog opens. */
  onOpen(): void;
}

export function Drawings({ replay, onOpen }: Props) {
  const { table, drawerOf } = useGame();
  return (
    <Panel title={texts.games.drawings}>
      {table.canvases.length === 0 && <p class="empty">{texts.games.noDrawings}</p>}
      <ul class="canvases">
        {table.canvases.map(({ id, ...canvas }) => (
          <li key={id} class="entry">
            <span class="grow">
              <PlayerLink player={replay.players.find((player) => player.id === drawerOf(canvas).id)} />
            </span>
            {replay.withheld.canvasIds.includes(id) ? (
              <Tag tone="bad">{texts.takenDown}</Tag>
            ) : (
              may("moderation") && (
                <TakeDown
                  kind={{ case: "drawing", value: { gameId: replay.gameId, canvasId: id } }}
                  subject={t.drawingBy(drawerOf(canvas).name)}
                  class="small"
                  onOpen={onOpen}
                />
              )
            )}
          </li>
        ))}
      </ul>
    </Panel>
  );
}

/** The guesses so far, newest first. A game without typed guesses has no such panel. */
export function TypedGuesses({ replay, onOpen, gameReplay: { typedGuess } }: Props & { gameReplay: GameReplay }) {
  const { view } = useGame();
  const [shown, setShown] = useState(PAGE_SIZE);
  const all = useMemo(
    () =>
      replay.frames.flatMap((frame) =>
        frame.events.flatMap(({ kind }) => {
          const guess = kind.case && kind.case !== "table" && typedGuess?.(kind.value);
          const { round, seats } = tableOf(frame);
          return guess ? [{ ...guess, round, authorId: seats[guess.seat]?.playerId }] : [];
        }),
      ),
    [replay.frames.length, replay.withheld],
  );
  if (!typedGuess) return null;
  const guesses = all.filter(({ id }) => id <= view.version).reverse();
  return (
    <Panel title={texts.games.guesses}>
      {guesses.length === 0 && <p class="empty">{texts.games.noGuesses}</p>}
      <ul>
        {guesses.slice(0, shown).map(({ id, authorId, text, withheld, round }) => (
          <li key={id} class="entry">
            <div class="grow">
              <p class="byline">
                <PlayerLink player={replay.players.find((player) => player.id === authorId)} />
                {t.round(round)}
              </p>
              <bdi class="said">{text}</bdi>
            </div>
            {withheld ? (
              <Tag tone="bad">{texts.takenDown}</Tag>
            ) : (
              may("moderation") && (
                <TakeDown
                  kind={{ case: "guess", value: { gameId: replay.gameId, guessId: id } }}
                  subject={text}
                  class="small"
                  onOpen={onOpen}
                />
              )
            )}
          </li>
        ))}
      </ul>
      {guesses.length > shown && (
        <div class="pager">
          <button type="button" class="button small" onClick={() => setShown(shown + PAGE_SIZE)}>
            {texts.games.earlier}
          </button>
        </div>
      )}
    </Panel>
  );
}
