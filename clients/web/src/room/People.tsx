import { type Member, RoomStatus } from "@inktable/sdk";
import { useState } from "preact/hooks";
import { t } from "../i18n";
import { Action } from "../ui/Action";
import { Confirm } from "../ui/Confirm";
import { Dialog } from "../ui/Dialog";
import { IconButton } from "../ui/Icon";
import { Avatar } from "../ui/Symbols";
import { useRoom } from "./context";

/** A list of room members. `onMoveUp` lets a team change its drawing order. */
export function People({ members, onMoveUp }: { members: Member[]; onMoveUp?: ((index: number) => void) | undefined }) {
  const { live, room, isHost, isTable } = useRoom();
  const [managedId, setManagedId] = useState("");
  const managed = isHost ? members.find((member) => member.playerId === managedId) : undefined;
  const players = room.members.filter((member) => !member.spectator);
  return (
    <>
      <ol class="people">
        {members.map((member, index) => (
          <li key={member.playerId}>
            <Avatar name={member.name} hue={member.spectator ? 0 : players.indexOf(member)} />
            <span class="grow">
              <bdi class="name">{member.name}</bdi>
              {member.playerId === live.playerId && !isTable && <span class="tag">{t.you}</span>}
              {member.playerId === room.hostPlayerId && <span class="tag gold">{t.host}</span>}
              {member.bot && <span class="tag">{t.bot}</span>}
              {member.away && <span class="tag">{t.away}</span>}
            </span>
            {onMoveUp && index > 0 && (
              <IconButton icon="up" label={t.drawsEarlier(member.name)} onClick={() => onMoveUp(index)} />
            )}
            {isHost && member.playerId !== live.playerId && (
              <IconButton icon="more" label={t.manage(member.name)} onClick={() => setManagedId(member.playerId)} />
            )}
          </li>
        ))}
      </ol>
      {managed && <Manage member={managed} onClose={() => setManagedId("")} />}
    </>
  );
}

function Manage({ member, onClose }: { member: Member; onClose: () => void }) {
  const { client, room } = useRoom();
  const [roomId, { playerId }] = [room.id, member];
  const change = (change: { spectator: boolean; team?: number }) => () =>
    client.rooms.updateMember({ roomId, change: { playerId, ...change } }).then(onClose);
  const remove = () => client.rooms.removePlayer({ roomId, playerId });
  const open = room.status === RoomStatus.OPEN && !room.fixedSeats;
  return (
    <Dialog title={member.name} onClose={onClose}>
      {room.teams.map(
        (team, number) =>
          open &&
          !team.playerIds.includes(playerId) && (
            <Action key={team.pawn} onAction={change({ spectator: false, team: number })}>
              {t.moveTo(t.team(t.pawns[team.pawn]))}
            </Action>
          ),
      )}
      {open && (
        <Action onAction={change({ spectator: !member.spectator })}>
          {member.spectator ? t.giveSeat : t.makeSpectator}
        </Action>
      )}
      {!room.fixedSeats && !member.bot && (
        <Action onAction={() => client.rooms.passHost({ roomId, playerId }).then(onClose)}>{t.makeHost}</Action>
      )}
      {member.bot && open ? (
        <Action onAction={remove}>{t.remove}</Action>
      ) : (
        <Confirm label={t.remove} question={t.removeAsk(member.name)} onAction={remove} />
      )}
    </Dialog>
  );
}
