import { useEffect, useRef, useState } from "preact/hooks";
import { useRedraw } from "../hooks";
import { t } from "../i18n";
import { roomLink, tableLink } from "../route";
import { recall, remember } from "../storage";
import { Icon } from "../ui/Icon";
import { notify } from "../ui/Notices";
import { Qr } from "../ui/Qr";
import { useRoom } from "./context";

const THIS_MACHINE = /^(localhost|.*\.localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])$/;
const HIDING = "inktable-code-hidden";

/** Whether the table view hides the join code, as a streamer wants. */
export function useCodeHidden(): [boolean, (hidden: boolean) => void] {
  const redraw = useRedraw();
  useEffect(() => {
    addEventListener(HIDING, redraw);
    return () => removeEventListener(HIDING, redraw);
  }, [redraw]);
  const set = (hidden: boolean) => {
    remember("code-hidden", hidden ? "yes" : "");
    dispatchEvent(new Event(HIDING));
  };
  return [recall("code-hidden") === "yes", set];
}

/** The address that others can open: this page's own, unless that means only this machine. Empty if there is none. */
function useShareUrl(): string | undefined {
  const { client } = useRoom();
  const local = THIS_MACHINE.test(location.hostname);
  const [url, setUrl] = useState(local ? undefined : location.origin);
  useEffect(() => {
    if (local)
      client.server.getServerInfo().then(
        (info) => setUrl(info.shareUrl),
        () => setUrl(""),
      );
  }, [client, local]);
  return url;
}

export function Invite() {
  const { room, isTable } = useRoom();
  const [shareUrl, [hidden]] = [useShareUrl(), useCodeHidden()];
  const field = useRef<HTMLInputElement>(null);
  const link = `${shareUrl || location.origin}/${roomLink(room.code)}`;
  const copy = () => {
    // `navigator.clipboard` is missing on a page served over plain HTTP.
    field.current?.select();
    if (document.execCommand("copy")) notify(t.copied);
  };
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
          <button type="button" class="button" onClick={copy}>
            <Icon name="link" /> {t.copyLink}
          </button>
          <a class="button" href={`/${tableLink(room.code)}`} target="_blank" rel="noopener">
            <Icon name="screen" /> {t.tableView}
          </a>
        </div>
      )}
      {shareUrl === "" && !isTable && <p class="note">{t.onlyThisMachine}</p>}
    </div>
  );
}
