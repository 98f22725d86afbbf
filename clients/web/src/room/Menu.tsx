import { GameStatus, moves } from "@inktable/sdk";
import { useState } from "preact/hooks";
import { exitLink } from "../embed/exit";
import { gameOf } from "../games";
import { LanguagePicker } from "../home/Fields";
import { HowTo } from "../home/HowTo";
import { t } from "../i18n";
import { server } from "../server";
import { restoreTips } from "../teaching/tips";
import { Action } from "../ui/Action";
import { Confirm } from "../ui/Confirm";
import { Dialog } from "../ui/Dialog";
import { useChannel, useRoom } from "./context";
import { Invite } from "./Invite";
import { useLeave } from "./leaving/useLeave";
import { People } from "./People";
import { EndGame } from "./play/EndGame";
import { leavingMeans } from "./play/leaving";
import { shownStatus } from "./play/seats";
import { TvLink } from "./TvLink";

export function Menu({ inGame, running, onClose }: { inGame: boolean; running: boolean; onClose: () => void }) {
  const { room, isHost } = useRoom();
  const game = gameOf(room.settings);
  const live = useChannel();
  const [howTo, setHowTo] = useState(false);
  const thenClose = (move: moves.Move) => () => live.play(move).then(onClose);
  const showTips = () => {
    restoreTips();
    onClose();
  };
  const leave = useLeave();
  return (
    <Dialog title={t.menu} onClose={onClose}>
      <div class="row">
        <button type="button" class="button" onClick={() => setHowTo(true)}>
          {t.howToPlay}
        </button>
        {running && live.view?.seat !== undefined && (
          <button type="button" class="button" onClick={showTips}>
            {t.restoreTips}
          </button>
        )}
        {running && isHost && shownStatus(live.table) === GameStatus.PLAYING && (
          <Action onAction={thenClose(moves.table.pause())}>{t.pause}</Action>
        )}
        {running && isHost && <EndGame onEnded={onClose} />}
        {server.guestsOff && room.fixedSeats && !room.tournamentId && <TvLink />}
        {room.tournamentId && (
          <a class="button" href={exitLink(room)}>
            {t.backToTournament}
          </a>
        )}
        {(!room.tournamentId || (running && live.view?.seat !== undefined)) && (
          <Confirm label={t.leave} question={running ? leavingMeans(live) : t.leaveAsk} onAction={leave} />
        )}
      </div>
      {inGame && <People members={room.members} />}
      {running && !room.fixedSeats && <Invite />}
      <LanguagePicker />
      {howTo && game && <HowTo game={game} onClose={() => setHowTo(false)} />}
    </Dialog>
  );
}
