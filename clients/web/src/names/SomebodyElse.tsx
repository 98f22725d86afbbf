import type { Live } from "@inktable/sdk";
import { useEffect, useState } from "preact/hooks";
import { shownName, t } from "../i18n";
import { clientFor, ownName, player, replaceGuest } from "../identity";
import { leaveRoom } from "../room/leaving/departures";
import { roomLink } from "../route";
import { Dialog } from "../ui/Dialog";
import { Check } from "../ui/Form";
import { joinByCode, noteGuest } from "./device";
import { NameForm } from "./NameForm";
import { ownRooms } from "./ownRooms";

interface Props {
  initial?: string;
  /** The room that is on the screen. The new guest joins it first, so that it stays open if the old one is alone. */
  live?: Live;
  onClose: () => void;
}

/** Makes this tab a new guest. The old one leaves their rooms, or would be dealt in with nobody to play for them. */
export function SomebodyElse({ initial = "", live, onClose }: Props) {
  const code = live?.room?.code;
  const [hasRooms, setHasRooms] = useState(!!code);
  const [stays, setStays] = useState(false);
  const [old] = useState(shownName({ name: ownName() }));
  // A failure is shown when the form is sent, which asks again.
  useEffect(
    () =>
      void ownRooms().then(
        (rooms) => setHasRooms(rooms.length > 0),
        () => {},
      ),
    [],
  );
  const become = async (name: string) => {
    // Listing fails for a guest who is banned, who therefore cannot become another.
    const [rooms, next] = [await ownRooms(), clientFor("")];
    noteGuest((await next.signIn(name)).id);
    if (code) await joinByCode(next, code);
    replaceGuest(name, next.token);
    live?.close(); // Otherwise the server closes the channel with a refusal, which would be shown.
    if (!stays) await Promise.all(rooms.map((room) => leaveRoom(player.client, room.id)));
    if (code) history.replaceState(null, "", roomLink(code));
    location.reload();
  };
  return (
    <Dialog title={t.somebodyElse} onClose={onClose}>
      <NameForm initial={initial} label={t.newPlayersName} button={t.switchPlayer} onName={become}>
        <p>
          {t.somebodyElseHint(old)} {hasRooms && !stays && t.leavesRooms(old)}
        </p>
        {hasRooms && <Check label={t.staysInOtherTab(old)} checked={stays} onChange={setStays} />}
      </NameForm>
    </Dialog>
  );
}
