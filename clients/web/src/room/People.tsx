import { type Member, RoomStatus } from "@inktable/sdk";
import { useEffect, useState } from "preact/hooks";
import { shownName, t } from "../i18n";
import { nameSubject, useModeration } from "../moderation/context";
import { ReportOptions } from "../moderation/Report";
import { texts } from "../moderation/texts";
import { Rename } from "../names/Rename";
import { Action } from "../ui/Action";
import { Dialog } from "../ui/Dialog";
import { IconButton } from "../ui/Icon";
import { Avatar } from "../ui/Symbols";
import { useRoom } from "./context";
import { TakeOut } from "./hosting/TakeOut";
import { texts as lobbyTexts } from "./lobby/texts";

/** A list of room members. `onMoveUp` lets a team change its drawing order. */
export function People({ members, onMoveUp }: { members: Member[]; onMoveUp?: ((index: number) => void) | undefined }) {
  const { live, room, me, isHost } = useRoom();
  const { isHidden } = useModeration();
  const [managedId, setManagedId] = useState("");
  const managed = members.find((member) => member.playerId === managedId);
  // In a room without a host, its players keep order among those who watch.
  const mayManage = (member: Member) =>
    isHost || (room.fixedSeats && member.spectator && !member.arbiter && me?.spectator === false);
  const close = () => setManagedId("");
  // The dialog of someone who has gone must not open again when they come back.
  useEffect(() => setManagedId((id) => (managed ? id : "")), [!managed]);
  const players = room.members.filter((member) => !member.spectator);
  return (
    <>
      <ol class="people members">
        {members.map((member, index) => (
          <li key={member.playerId}>
            <Avatar name={member.name} hue={member.spectator ? 0 : players.indexOf(member)} />
            <span class="grow">
              <bdi class="name">{member.name}</bdi>
              {member.playerId === live.playerId && <span class="tag">{t.you}</span>}
              {member.playerId === (room.ownerPlayerId || room.hostPlayerId) && <span class="tag gold">{t.host}</span>}
              {member.playerId === room.hostPlayerId && room.ownerPlayerId && (
                <span class="tag gold">{lobbyTexts.standIn}</span>
              )}
              {member.bot && <span class="tag">{t.bot}</span>}
              {member.away && <span class="tag">{t.away}</span>}
              {isHidden(member.playerId) && <span class="tag">{texts.hidden}</span>}
            </span>
            {onMoveUp && index > 0 && (
              <IconButton icon="up" label={t.drawsEarlier(member.name)} onClick={() => onMoveUp(index)} />
            )}
            {member.playerId === live.playerId && <Rename />}
            {member.playerId !== live.playerId && (
              <IconButton
                icon={mayManage(member) ? "more" : "flag"}
                label={mayManage(member) ? t.manage(member.name) : texts.reportOrHide(member.name)}
                onClick={() => setManagedId(member.playerId)}
              />
            )}
          </li>
        ))}
      </ol>
      {managed && (
        <Dialog title={shownName(managed)} onClose={close}>
          {mayManage(managed) && <Manage member={managed} onClose={close} />}
          {mayManage(managed) && <TakeOut member={managed} />}
          <ReportOptions
            subject={nameSubject({ id: managed.playerId, name: shownName(managed) }, room.id)}
            onClose={close}
          />
        </Dialog>
      )}
    </>
  );
}

function Manage({ member, onClose }: { member: Member; onClose: () => void }) {
  const { client, room } = useRoom();
  const [roomId, { playerId }] = [room.id, member];
  const change = (change: { spectator: boolean; team?: number }) => () =>
    client.rooms.updateMember({ roomId, change: { playerId, ...change } }).then(onClose);
  const open = room.status === RoomStatus.OPEN && !room.fixedSeats;
  return (
    <div class="row fill manage">
      {room.teams.map(
        (team, number) =>
          open &&
          !team.playerIds.includes(playerId) && (
            <Action key={team.pawn} onAction={change({ spectator: false, team: number })}>
              {t.moveTo(t.team(t.pawns[team.pawn]))}
            </Action>
          ),
      )}
      {open && (member.spectator || !room.settings?.noSpectators) && (
        <Action onAction={change({ spectator: !member.spectator })}>
          {member.spectator ? t.giveSeat : t.makeSpectator}
        </Action>
      )}
      {!room.fixedSeats && !member.bot && playerId !== room.ownerPlayerId && (
        <Action onAction={() => client.rooms.passHost({ roomId, playerId }).then(onClose)}>{t.makeHost}</Action>
      )}
    </div>
  );
}
