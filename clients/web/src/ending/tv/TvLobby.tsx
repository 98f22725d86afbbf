import type { Member } from "@inktable/sdk";
import { gameOf } from "../../games";
import { shownName, t } from "../../i18n";
import { useRoom } from "../../room/context";
import { Invite } from "../../room/Invite";
import { Start } from "../../room/lobby/Start";
import { WordsLanguage } from "../../room/lobby/WordsLanguage";
import { Avatar, PawnFigure } from "../../ui/Symbols";
import { Evening } from "../Evening";
import { texts } from "../texts";
import { useFit } from "./useFit";

/** The table view between games: how to join, who has, and how the evening stands. */
export function TvLobby() {
  const { room } = useRoom();
  const cards = useFit();
  const game = gameOf(room.settings);
  const players = room.members.filter((member) => !member.spectator);
  const host = room.members.find((member) => member.playerId === room.hostPlayerId);
  const chip = (member: Member) => (
    <li key={member.playerId} class={member.away ? "is-away" : undefined}>
      <Avatar name={shownName(member)} hue={players.indexOf(member)} />
      <bdi>{shownName(member)}</bdi>
      {member === host && <span class="tag gold">{t.host}</span>}
      {member.bot && <span class="tag">{t.bot}</span>}
      {member.away && <span class="tag">{t.away}</span>}
    </li>
  );
  return (
    <main class="tv-lobby">
      <section class="card tv-invite">
        <h2>{texts.scanToJoin}</h2>
        <Invite />
      </section>
      <div class="tv-room">
        <h2>{game?.title}</h2>
        {!room.evening && <p class="tv-pitch">{game?.texts.pitch}</p>}
        <div ref={cards} class="tv-cards">
          <section class="card tv-players">
            <h3>
              {t.players} <small>{game?.texts.playerRange}</small>
            </h3>
            {room.teams.length === 0 && <ul>{players.map(chip)}</ul>}
            {room.teams.map(({ pawn, playerIds }) => (
              <div key={pawn} class={`tv-team team-${pawn}`}>
                <PawnFigure pawn={pawn} />
                <ul>{players.filter((member) => playerIds.includes(member.playerId)).map(chip)}</ul>
              </div>
            ))}
          </section>
          <Evening inLobby />
        </div>
        <WordsLanguage />
        <Start label={t.start} inLobby />
      </div>
    </main>
  );
}
