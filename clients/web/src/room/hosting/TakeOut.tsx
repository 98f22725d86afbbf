import { type Member, RoomStatus } from "@inktable/sdk";
import { useState } from "preact/hooks";
import { shownName, t } from "../../i18n";
import { Action } from "../../ui/Action";
import { Confirm, ConfirmDialog } from "../../ui/Confirm";
import { Check } from "../../ui/Form";
import { useRoom } from "../context";
import { texts } from "../lobby/texts";
import { newCodeHint } from "./Access";

/** The two ways to take someone out of the room, each with what it means: freeing their seat, and a ban. */
export function TakeOut({ member }: { member: Member }) {
  const { client, room, live } = useRoom();
  const [isRemoving, setRemoving] = useState(false);
  const [name, target] = [shownName(member), { roomId: room.id, playerId: member.playerId }];
  const remove = () => client.rooms.removePlayer(target);
  const free = () => client.rooms.freeSeat(target);
  const isOpen = room.status === RoomStatus.OPEN;
  if (member.playerId === room.ownerPlayerId) return <p class="note">{texts.onlyStandingIn(name)}</p>;
  if (member.bot && isOpen && !room.fixedSeats) return <Action onAction={remove}>{t.remove}</Action>;
  if (member.bot || room.fixedSeats) return <Confirm label={t.remove} question={t.removeAsk(name)} onAction={remove} />;

  const isPlaying = !isOpen && live.table?.seats.some((seat) => seat.playerId === member.playerId && !seat.removed);
  const freeLabel = member.spectator || member.waiting ? texts.takeOffList : texts.freeSeat;
  return (
    <>
      <div class="explained">
        {isPlaying ? (
          <Confirm label={freeLabel} question={texts.losesSeat(name)} onAction={free} />
        ) : (
          <Action onAction={free}>{freeLabel}</Action>
        )}
        <small>
          {texts.freeHint(name)} {room.locked && texts.unlockFirst}
        </small>
      </div>
      <div class="explained">
        <button type="button" class="button" onClick={() => setRemoving(true)}>
          {texts.removeForGood}
        </button>
        <small>{texts.removeHint(name)}</small>
      </div>
      {isRemoving && <RemoveDialog name={name} remove={remove} onClose={() => setRemoving(false)} />}
    </>
  );
}

function RemoveDialog({ name, remove, onClose }: { name: string; remove(): Promise<unknown>; onClose(): void }) {
  const { client, room } = useRoom();
  const [locks, setLocks] = useState(false);
  const [changesCode, setChangesCode] = useState(false);
  // The lock comes first, so that they cannot slip back in, and the code last, so that they never see it.
  const confirm = async () => {
    if (locks) await client.rooms.updateAccess({ roomId: room.id, locked: true });
    await remove();
    if (changesCode) await client.rooms.updateAccess({ roomId: room.id, newCode: true });
  };
  return (
    <ConfirmDialog title={texts.removeForGood} onAction={confirm} onClose={onClose}>
      <p>
        {t.removeAsk(name)} {texts.asNewGuest}
      </p>
      <Check label={texts.newCode} hint={newCodeHint(room)} checked={changesCode} onChange={setChangesCode} />
      {!room.locked && <Check label={texts.lock} hint={texts.lockHint} checked={locks} onChange={setLocks} />}
    </ConfirmDialog>
  );
}
