import type { Member } from "@inktable/sdk";
import { useEffect, useState } from "preact/hooks";
import { shownName } from "../../i18n";
import { Action } from "../../ui/Action";
import { Dialog } from "../../ui/Dialog";
import { Select } from "../../ui/Form";
import { useRoom } from "../context";
import { texts } from "./texts";

/** While someone waits for a seat, the host can swap them with any player, and a player can give them their own. */
export function SwapSeats() {
  const { client, room, me, isHost } = useRoom();
  const [isOpen, setOpen] = useState(false);
  const [chosenId, setChosenId] = useState("");
  const waiting = room.members.filter((member) => member.waiting).sort((a, b) => Number(a.away) - Number(b.away));
  const seated = room.members.filter((member) => !member.spectator && !member.waiting);
  const taker = waiting.find((member) => member.playerId === chosenId) ?? waiting[0];
  useEffect(() => setOpen((was) => was && !!taker), [!taker]);
  if (!taker) return null;
  const close = () => setOpen(false);
  const takeFrom = ({ playerId }: Member) =>
    client.rooms.updateMember({ roomId: room.id, change: { playerId, giveSeatToPlayerId: taker.playerId } });

  if (!isHost)
    return me && seated.includes(me) && !taker.away ? (
      <Action onAction={() => takeFrom(me)}>{texts.giveMySeat(shownName(taker))}</Action>
    ) : null;
  return (
    <>
      <button type="button" class="button" onClick={() => setOpen(true)}>
        {texts.swapSeats}
      </button>
      {isOpen && (
        <Dialog title={texts.swapSeats} onClose={close}>
          {waiting.length > 1 && (
            <Select
              label={texts.whoComesIn}
              value={taker.playerId}
              options={waiting.map((member) => [member.playerId, shownName(member)])}
              onChange={setChosenId}
            />
          )}
          <p>{texts.whoSitsOut(shownName(taker))}</p>
          <div class="stack choices">
            {seated.map((member) => (
              <Action key={member.playerId} onAction={() => takeFrom(member).then(close)}>
                <bdi>{shownName(member)}</bdi>
              </Action>
            ))}
          </div>
        </Dialog>
      )}
    </>
  );
}
