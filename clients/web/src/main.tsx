// The shared styles come before the app, which imports each game's, so that a game's rules win ties.
import "./styles/base.css";
import "./phone/phone.css";
import "./styles/components.css";
import "./styles/home.css";
import "./styles/top-bar.css";
import "./styles/room.css";
import "./room/lobby/lobby.css";
import "./styles/canvas.css";
import "./styles/moderation.css";
import "./teaching/teaching.css";
import "./ending/ending.css";
import "./ending/tv/lobby.css";
import { render } from "preact";
import { App } from "./App";
import { learnRights } from "./access/rights";
import { session, startSession } from "./embed/session";
import { GAMES } from "./games";
import { GamesContext } from "./games/context";
import { language } from "./i18n";
import { player, refreshTokens } from "./identity";
import { keepOfflineCopy } from "./phone/offline";
import { followViewport } from "./phone/viewport";
import { sendDepartures } from "./room/leaving/departures";
import { readServerInfo } from "./server";

document.documentElement.lang = language;
followViewport();
keepOfflineCopy();
void sendDepartures();
startSession();
if (!session.isWaiting) refreshTokens();
void Promise.all([readServerInfo(), session.isWaiting || learnRights(player.client)]).then(() =>
  render(
    <GamesContext.Provider value={GAMES}>
      <App />
    </GamesContext.Provider>,
    document.getElementById("app") as HTMLElement,
  ),
);
