import { useState } from "preact/hooks";
import { exitLink } from "../../embed/exit";
import { t } from "../../i18n";
import { useBack } from "../../phone/back";
import { Action } from "../../ui/Action";
import { Dialog } from "../../ui/Dialog";
import { useChannel, useRoom } from "../context";
import { leavingMeans } from "../play/leaving";
import { useLeave } from "./useLeave";

/** In a running game, Back or a swipe from the edge is usually a slip of the thumb. So it asks first. */
export function BackGuard() {
  const { room } = useRoom();
  const live = useChannel();
  const [asking, setAsking] = useState(false);
  const leave = useLeave();
  useBack(() => setAsking(true), "page");
  const close = () => setAsking(false);
  if (!asking) return null;
  return (
    <Dialog title={t.leaveGame} onClose={close}>
      <p>{room.tournamentId ? t.gameGoesOn : leavingMeans(live)}</p>
      <div class="row">
        <button type="button" class="button primary" onClick={close}>
          {t.keepPlaying}
        </button>
        {room.tournamentId ? (
          <a class="button" href={exitLink(room)}>
            {t.backToTournament}
          </a>
        ) : (
          <Action onAction={leave}>{t.leave}</Action>
        )}
      </div>
    </Dialog>
  );
}
