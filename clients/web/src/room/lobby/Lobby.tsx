import { Evening } from "../../ending/Evening";
import { gameOf } from "../../games";
import { t } from "../../i18n";
import { Chat } from "../Chat";
import { useRoom } from "../context";
import { Invite } from "../Invite";
import { Seats } from "./Seats";
import { Settings } from "./Settings";
import { Start } from "./Start";
import { WordsLanguage } from "./WordsLanguage";

export function Lobby() {
  const { room } = useRoom();
  return (
    <main class="lobby">
      <div class="column">
        <section class="card stack">
          <h2>{gameOf(room.settings)?.title}</h2>
          <Invite />
          <WordsLanguage />
        </section>
        <section class="card stack chat-card">
          <h2>{t.chat}</h2>
          <Chat />
        </section>
      </div>
      <div class="column">
        <section class="card stack seats-card">
          <Seats />
        </section>
        <Evening inLobby />
      </div>
      <section class="card stack settings-card">
        <h2>{t.settings}</h2>
        <Settings />
      </section>
      <div class="dock">
        <Start label={t.start} inLobby />
      </div>
    </main>
  );
}
