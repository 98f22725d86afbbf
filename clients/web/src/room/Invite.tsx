import { useEffect, useRef } from "preact/hooks";
import { useRerender } from "../hooks";
import { t } from "../i18n";
import { appUrl } from "../page";
import { roomLink } from "../route";
import { copy, shareUrl } from "../share";
import { readStored, writeStored } from "../storage";
import { Icon } from "../ui/Icon";
import { Qr } from "../ui/Qr";
import { useRoom } from "./context";
import { Access } from "./hosting/Access";
import { TvLink } from "./TvLink";

const HIDING = "inktable-code-hidden";

/** Whether the table view hides the join code, as a streamer wants. */
export function useCodeHidden(): [boolean, (hidden: boolean) => void] {
  const rerender = useRerender();
  useEffect(() => {
    addEventListener(HIDING, rerender);
    return () => removeEventListener(HIDING, rerender);
  }, [rerender]);
  const set = (hidden: boolean) => {
    writeStored("code-hidden", hidden ? "yes" : "");
    dispatchEvent(new Event(HIDING));
  };
  return [readStored("code-hidden") === "yes", set];
}

export function Invite() {
  const { room, isTable } = useRoom();
  const [hidden] = useCodeHidden();
  const field = useRef<HTMLInputElement>(null);
  const link = `${shareUrl() || appUrl}/${roomLink(room.code)}`;
  if (isTable && hidden) return <p class="invite muted">{t.codeHidden}</p>;
  return (
    <div class="invite">
      <div class="stack">
        <p>
          <span class="muted">{t.roomCode}</span>
          <span class="code">{room.code}</span>
        </p>
        <input
          ref={field}
          class="link"
          readOnly
          aria-label={t.joinLink}
          value={link}
          onFocus={(event) => event.currentTarget.select()}
        />
      </div>
      <Qr text={link} label={t.qrCode} />
      {!isTable && (
        <div class="row">
          <button type="button" class="button" onClick={() => copy(field.current)}>
            <Icon name="link" /> {t.copyLink}
          </button>
          <TvLink />
        </div>
      )}
      {!room.fixedSeats && <Access />}
      {shareUrl() === "" && !isTable && <p class="note">{t.onlyThisMachine}</p>}
    </div>
  );
}
