import { type Member, Pawn, type Team } from "@inktable/sdk";
import { swapWithNext } from "../../arrays";
import { gameOf } from "../../games";
import { useAction } from "../../hooks";
import { t } from "../../i18n";
import { QueueAsParty } from "../../match/Party";
import { Action } from "../../ui/Action";
import { PawnFigure } from "../../ui/Symbols";
import { useRoom } from "../context";
import { People } from "../People";
import { lineupOf } from "./lineup";
import { SwapSeats } from "./SwapSeats";
import { texts } from "./texts";

const PAWNS = [Pawn.RED, Pawn.BLUE, Pawn.GREEN, Pawn.YELLOW];

export function Seats() {
  const { client, room, me, isHost } = useRoom();
  const game = gameOf(room.settings);
  const players = room.members.filter((member) => !member.spectator && !member.waiting);
  const waiting = room.members.filter((member) => member.waiting);
  const spectators = room.members.filter((member) => member.spectator);
  const hasTeams = room.teams.length > 0;
  return (
    <>
      <h2>
        {t.players} <small>{game?.texts.playerRange}</small>
      </h2>
      {hasTeams ? (
        room.teams.map((team, number) => <TeamCard key={number} team={team} number={number} />)
      ) : (
        <People members={players} />
      )}
      {waiting.length > 0 && (
        <>
          <h3>{texts.waiting}</h3>
          <People members={waiting} />
          <SwapSeats />
        </>
      )}
      {room.ownDeck && (
        <p class="note" role="status">
          {t.botsDeck}
        </p>
      )}
      {isHost && (
        <div class="row fill">
          {!!game?.botCount && lineupOf(room).freeSeats > 0 && (
            <Action onAction={() => client.rooms.addBot({ roomId: room.id })}>{t.addBot}</Action>
          )}
          {game?.quickMatch && !me?.spectator && <QueueAsParty />}
        </div>
      )}
      {game?.PlayerOptions && !me?.spectator && <game.PlayerOptions />}
      {spectators.length > 0 && <h3>{t.spectators}</h3>}
      {spectators.length > 0 && <People members={spectators} />}
      {(isHost || me?.spectator || !room.settings?.noSpectators) && (
        <Action
          class="quiet"
          onAction={() => client.rooms.updateMember({ roomId: room.id, change: { spectator: !me?.spectator } })}
        >
          {me?.spectator ? t.takeSeat : t.justWatch}
        </Action>
      )}
    </>
  );
}

function TeamCard({ team, number }: { team: Team; number: number }) {
  const { client, room, live, isHost } = useRoom();
  const [, run] = useAction();
  const mine = team.playerIds.includes(live.playerId);
  const members = team.playerIds.map((id) => room.members.find((member) => member.playerId === id) as Member);
  const update = (change: { pawn?: Pawn; drawingOrder?: string[] }) =>
    run(() => client.rooms.updateTeam({ roomId: room.id, change: { team: number, ...change } }));
  const moveUp = (index: number) => update({ drawingOrder: swapWithNext(team.playerIds, index - 1) });
  const free = PAWNS.filter((pawn) => isHost || pawn === team.pawn || room.teams.every((other) => other.pawn !== pawn));
  return (
    <section class={`team team-${team.pawn}`} aria-label={t.team(t.pawns[team.pawn])}>
      <header>
        <PawnFigure pawn={team.pawn} />
        {mine || isHost ? (
          <select
            aria-label={t.pawn}
            value={team.pawn}
            onChange={(event) => update({ pawn: Number(event.currentTarget.value) })}
          >
            {free.map((pawn) => (
              <option key={pawn} value={pawn}>
                {t.pawns[pawn]}
              </option>
            ))}
          </select>
        ) : (
          <h3>{t.team(t.pawns[team.pawn])}</h3>
        )}
        {!mine && (
          <Action
            onAction={() => client.rooms.updateMember({ roomId: room.id, change: { spectator: false, team: number } })}
          >
            {t.joinTeam}
          </Action>
        )}
      </header>
      <People members={members} onMoveUp={mine || isHost ? moveUp : undefined} />
    </section>
  );
}
