import { GameStatus } from "@inktable/sdk";
import { useEffect, useState } from "preact/hooks";
import { exitLink } from "../embed/exit";
import { roundCountOf } from "../games";
import { useRerender } from "../hooks";
import { t } from "../i18n";
import { LEAVE } from "../route";
import { isMuted, setMuted } from "../sound";
import { Dialog } from "../ui/Dialog";
import { IconButton } from "../ui/Icon";
import { Logo } from "../ui/Symbols";
import { Chat, useUnreadCount } from "./Chat";
import { useChannel, useRoom } from "./context";
import { useCodeHidden } from "./Invite";
import { BackGuard } from "./leaving/BackGuard";
import { Menu } from "./Menu";
import { Countdown } from "./play/Countdown";

export function TopBar({ inGame }: { inGame: boolean }) {
  const { room, isTable } = useRoom();
  const live = useChannel();
  const [open, setOpen] = useState<"chat" | "menu">();
  const [codeHidden, setCodeHidden] = useCodeHidden();
  const rerender = useRerender();
  const unread = useUnreadCount(!isTable && (open === "chat" || !inGame));
  const running = inGame && live.table?.status !== GameStatus.ENDED;
  const offersCode = isTable && !room.fixedSeats;
  const logoLink = !isTable && exitLink(room) === LEAVE ? LEAVE : undefined;
  const close = () => setOpen(undefined);
  // The chat gets out of the way when it is your turn to draw, and when the lobby returns with its own chat.
  const muted = !!live.table?.mutedSeats.some((seat) => seat === live.view?.seat);
  useEffect(() => {
    if (muted || !inGame) setOpen((was) => (was === "chat" ? undefined : was));
  }, [muted, inGame]);
  const toggleSound = () => {
    setMuted(!isMuted());
    rerender();
  };
  return (
    <header class="top-bar">
      {room.tournamentId && live.view?.seat === undefined && (
        <IconButton icon="left" label={t.backToTournament} onClick={() => location.assign(exitLink(room))} />
      )}
      <h1>
        {running && live.table?.round ? t.round(live.table.round, roundCountOf(live.view)) : <Logo href={logoLink} />}
      </h1>
      <div class="connection" role="status">
        {live.status === "reconnecting" && <p>{t.reconnecting}</p>}
      </div>
      {running && <Countdown />}
      <div class="row">
        {offersCode && inGame && !codeHidden && <span class="code small">{room.code}</span>}
        {offersCode && (
          <IconButton
            icon="hidden"
            label={t.hideCode}
            pressed={codeHidden}
            onClick={() => setCodeHidden(!codeHidden)}
          />
        )}
        <span class="sound">
          <IconButton icon={isMuted() ? "silent" : "sound"} label={t.mute} pressed={isMuted()} onClick={toggleSound} />
        </span>
        {!isTable && inGame && <IconButton icon="chat" label={t.chat} badge={unread} onClick={() => setOpen("chat")} />}
        {!isTable && <IconButton icon="menu" label={t.menu} onClick={() => setOpen("menu")} />}
      </div>
      {open === "chat" && (
        <Dialog title={t.chat} onClose={close}>
          <Chat />
        </Dialog>
      )}
      {open === "menu" && <Menu inGame={inGame} running={running} onClose={close} />}
      {running && !isTable && live.view?.seat !== undefined && <BackGuard />}
    </header>
  );
}
