import { gameOf } from "../../games";
import { t } from "../../i18n";
import { Action } from "../../ui/Action";
import { Chat } from "../Chat";
import { useRoom } from "../context";
import { Invite } from "../Invite";
import { Seats } from "./Seats";
import { Settings } from "./Settings";

export function Lobby() {
  const { room, isTable } = useRoom();
  return (
    <main class="lobby">
      <div class="column">
        <section class="card stack">
          <h2>{gameOf(room.settings)?.title}</h2>
          <Invite />
        </section>
        {!isTable && (
          <section class="card stack chat-card">
            <h2>{t.chat}</h2>
            <Chat />
          </section>
        )}
      </div>
      <section class="card stack seats-card">
        <Seats />
      </section>
      {!isTable && (
        <section class="card stack settings-card">
          <h2>{t.settings}</h2>
          <Settings />
        </section>
      )}
      <div class="dock">
        <Start label={t.start} />
      </div>
    </main>
  );
}

/** The host's start button. Others see whom they are waiting for. Only the server checks the seating. */
export function Start({ label }: { label: string }) {
  const { client, room, isHost } = useRoom();
  if (room.fixedSeats) return null;
  if (!isHost) {
    const host = room.members.find((member) => member.playerId === room.hostPlayerId);
    return <p class="pill">{t.waitingForHost(host?.name ?? "")}</p>;
  }
  return (
    <Action class="primary big" onAction={() => client.rooms.startGame({ roomId: room.id })}>
      {label}
    </Action>
  );
}
