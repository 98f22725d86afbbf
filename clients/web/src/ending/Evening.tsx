import { GameStatus } from "@inktable/sdk";
import { shownName } from "../i18n";
import { useRoom } from "../room/context";
import { Confirm } from "../ui/Confirm";
import { useOwnEnding } from "./context";
import { texts } from "./texts";

// A TV cannot be scrolled.
const ROWS_ON_TABLE = 8;

/** The score across the room's games, for those who are still in the room. */
export function Evening({ inLobby }: { inLobby?: boolean }) {
  const { client, room, live, isHost, isTable } = useRoom();
  const { goTo } = useOwnEnding();
  const { evening } = room;
  if (!evening) return null;
  const scores = evening.scores.flatMap((score) => {
    const member = room.members.find(({ playerId }) => playerId === score.playerId);
    return member ? [{ ...score, name: shownName(member) }] : [];
  });
  const showsGains = !inLobby && evening.lastGameId === live.view?.gameId;
  return (
    <section class="card stack evening">
      <h2>
        {texts.evening} <small>{texts.games(evening.games)}</small>
      </h2>
      <ol>
        {scores.slice(0, isTable ? ROWS_ON_TABLE : undefined).map(({ playerId, name, points, wins, lastPoints }) => (
          <li key={playerId}>
            <b class="place">{1 + scores.findIndex((other) => other.points === points && other.wins === wins)}</b>
            <span class="grow">
              <bdi>{name}</bdi> {wins > 0 && <small>{texts.wins(wins)}</small>}
            </span>
            {showsGains && lastPoints > 0 && <span class="tag gold">+{lastPoints}</span>}
            <b class="total">{points}</b>
          </li>
        ))}
      </ol>
      <small>{texts.eveningRule}</small>
      {inLobby && !isTable && (
        <div class="row">
          {live.table?.status === GameStatus.ENDED && (
            <button type="button" class="button" onClick={() => goTo("results")}>
              {texts.lastGame}
            </button>
          )}
          {isHost && (
            <Confirm
              label={texts.reset}
              question={texts.resetQuestion}
              onAction={() => client.rooms.resetEvening({ roomId: room.id })}
            />
          )}
        </div>
      )}
    </section>
  );
}
