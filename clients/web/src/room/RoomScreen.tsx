import { type Client, type Event, GameStatus, type Live, type Room, type Tournament } from "@inktable/sdk";
import { useEffect, useRef, useState } from "preact/hooks";
import { useExpiryWarning } from "../access/expiry";
import { useKnown } from "../access/rights";
import { DeadLink } from "../access/viewing";
import { exitLink } from "../embed/exit";
import { reportGames } from "../embed/games";
import { EndingContext } from "../ending/context";
import { TvEnding } from "../ending/lazy";
import { TvLobby } from "../ending/tv/TvLobby";
import { type Ending, useEnding } from "../ending/useEnding";
import { NextGameNotice } from "../ending/Watchers";
import { GAMES, gameIn, gameOf } from "../games";
import { useRerender } from "../hooks";
import { t } from "../i18n";
import { isBadToken, tableGuest } from "../identity";
import { PartyWait } from "../match/Party";
import { Reporting } from "../moderation/Report";
import { appUrl, isFramed } from "../page";
import { useWakeLock } from "../phone/awake";
import { tableLink } from "../route";
import { playCue } from "../sound";
import { readStored, writeStored } from "../storage";
import { notify, report } from "../ui/Notices";
import { ErrorPage, StatusPage } from "../ui/StatusPage";
import { RoomContext } from "./context";
import { RoomChanges } from "./hosting/RoomChanges";
import { Lobby } from "./lobby/Lobby";
import { GameScreen } from "./play/GameScreen";
import { Results } from "./play/Results";
import { shownStatus } from "./play/seats";
import { useTeamNames } from "./play/teamNames";
import { TopBar } from "./TopBar";

const inkStore = { read: () => readStored("ink"), write: (text: string) => writeStored("ink", text) };

interface Props {
  client: Client;
  roomId: string;
  isTable: boolean;
  isArbiter?: boolean;
  /** The room before this member came back to it. Their return can change it, as when it ends a loan of the host's role. */
  before?: Room | undefined;
  /** The room's tournament, if the page follows it. */
  tournament?: Tournament | undefined;
}

export function RoomScreen({ client, roomId, isTable, isArbiter, before, tournament }: Props) {
  const live = useLive(client, roomId);
  useKnown(isTable ? undefined : client);
  useExpiryWarning(isTable ? undefined : live);
  useWakeLock(!live?.failure);
  const ending = useEnding(client, live, isTable);
  const teamNames = useTeamNames(client, live?.room, tournament);
  const watchedGameId = useRef("");
  const game = gameIn(live?.view);
  // A new phase starts at the top, wherever the last one was scrolled to.
  const phase = game?.definition.phase?.(game.state);
  const part = partOf(ending, !!live?.room?.fixedSeats);
  const place = ending.isPast || part !== "game" ? part : `${phase} ${shownStatus(live?.table)}`;
  useEffect(() => void scrollTo(0, 0), [place]);
  const hasView = live?.view !== undefined;
  // A view goes away only when the server has lost its game.
  useEffect(() => {
    if (!hasView && watchedGameId.current) notify(t.gameLost);
  }, [hasView]);
  const isViewer = isTable && client !== tableGuest.client;
  if (isViewer && isBadToken(live?.failure)) return <ErrorPage failure={new DeadLink()} />;
  // The table view's address holds no code, so it lets no other browser in.
  const unknown = ["UNAUTHENTICATED", "TOKEN_EXPIRED", "NOT_IN_ROOM"].includes(live?.failure?.reason ?? "");
  if (isTable && !isViewer && unknown)
    return <StatusPage title={t.tableNeedsCode}>{`${appUrl.split("://")[1]}/${tableLink(t.codeWord)}`}</StatusPage>;
  if (live?.failure)
    return (
      <ErrorPage failure={live.failure} exit={live.room && exitLink(live.room)} isTable={isTable} client={client} />
    );
  const awaitsView = (live?.room?.gameId || live?.room?.fixedSeats) && !live.view;
  if (!live?.room || awaitsView) return <StatusPage title={t.connecting} />;

  const { view, room } = live;
  // The server has gained a game since this page was loaded. The text asks for a reload.
  if (!gameOf(room.settings) || (view && !game)) return <StatusPage title={t.reasons.MALFORMED} />;
  if (view && live.table?.status !== GameStatus.ENDED) watchedGameId.current = view.gameId;
  const inGame = part !== "lobby";
  const context = { client, live, room, isTable, isArbiter, teamNames };
  return (
    <RoomContext.Provider value={context}>
      <div class={isTable ? "room is-table" : "room"}>
        <Reporting>
          <TopBar inGame={inGame} />
          <EndingContext.Provider value={ending}>
            {ending.isPast && <NextGameNotice />}
            {ending.scene && (
              <RoomContext.Provider
                key={ending.scene.view?.gameId}
                value={{ ...context, live: ending.scene, channel: live }}
              >
                {part === "game" && <GameScreen onEndingSeen={() => ending.goTo("winner")} />}
                {part === "results" && (isTable ? <TvEnding /> : <Results />)}
              </RoomContext.Provider>
            )}
            {part === "lobby" && (isTable ? <TvLobby /> : <Lobby />)}
          </EndingContext.Provider>
          {!isTable && <PartyWait />}
          {!isTable && <RoomChanges since={before} />}
        </Reporting>
      </div>
    </RoomContext.Provider>
  );
}

/** A finished game stays up until its viewer leaves it. A room for one game has no lobby to go back to. */
function partOf({ scene, stage }: Ending, staysUp: boolean): "lobby" | "game" | "results" {
  if (scene && !scene.view) return "lobby";
  if (stage === "reveal" || scene?.table?.status !== GameStatus.ENDED) return "game";
  return stage === "left" && !staysUp ? "lobby" : "results";
}

function useLive(client: Client, roomId: string): Live | undefined {
  const [live, setLive] = useState<Live>();
  const rerender = useRerender();
  useEffect(() => {
    const opened = client.live(roomId, { inkStore });
    opened.on("change", rerender);
    opened.on("event", playEvent);
    // Ink that just missed the end of a round needs no remark.
    opened.on("inkRefused", (refusal) => refusal.reason === "CANVAS_CLOSED" || report(refusal));
    if (isFramed) reportGames(client, opened);
    setLive(opened);
    return () => opened.close();
  }, [client, roomId, rerender]);
  return live;
}

function playEvent({ kind }: Event): void {
  const cue = kind.case && kind.case !== "table" && GAMES[kind.case].cue?.(kind.value);
  if (cue) playCue(cue);
}
