import type { Room } from "@inktable/sdk";
import { Action } from "../../ui/Action";
import { Confirm } from "../../ui/Confirm";
import { useRoom } from "../context";
import { texts } from "../lobby/texts";

/** Says that the room is locked, and gives the host the lock and the code. */
export function Access() {
  const { client, room, isHost } = useRoom();
  const [roomId, { locked }] = [room.id, room];
  return (
    <>
      {locked && <p class="note bad">{texts.isLocked}</p>}
      {isHost && (
        <div class="row">
          <Action onAction={() => client.rooms.updateAccess({ roomId, locked: !locked })}>
            {locked ? texts.unlock : texts.lock}
          </Action>
          <Confirm
            label={texts.newCode}
            question={newCodeHint(room)}
            onAction={() => client.rooms.updateAccess({ roomId, newCode: true })}
          />
        </div>
      )}
    </>
  );
}

export function newCodeHint(room: Room): string {
  return room.settings?.listed ? `${texts.newCodeHint} ${texts.newCodeIsPublic}` : texts.newCodeHint;
}
