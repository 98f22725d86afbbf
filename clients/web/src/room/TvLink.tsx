import { useRef, useState } from "preact/hooks";
import { useViewToken, viewToken } from "../access/viewing";
import { dateAndTime, explain, t } from "../i18n";
import { appUrl } from "../page";
import { tableLink, withView } from "../route";
import { server } from "../server";
import { copy, shareUrl } from "../share";
import { Dialog } from "../ui/Dialog";
import { Icon } from "../ui/Icon";
import { Qr } from "../ui/Qr";
import { useRoom } from "./context";

/** The way to the TV view. A TV that cannot join by the code, with guests off or a lock, gets a view-only link. */
export function TvLink() {
  const { room } = useRoom();
  const [isOpen, setOpen] = useState(false);
  if (room.settings?.noSpectators) return null;
  if (!server.guestsOff && !room.locked)
    return (
      <a class="button" href={`${appUrl}/${tableLink(room.code)}`} target="_blank" rel="noopener">
        <Icon name="screen" /> {t.tableView}
      </a>
    );
  return (
    <>
      <button type="button" class="button" onClick={() => setOpen(true)}>
        <Icon name="screen" /> {t.tableView}
      </button>
      {isOpen && <TvDialog onClose={() => setOpen(false)} />}
    </>
  );
}

function TvDialog({ onClose }: { onClose: () => void }) {
  const { client, room } = useRoom();
  const field = useRef<HTMLInputElement>(null);
  const { made, failure } = useViewToken(true, () => viewToken(client, { case: "roomId", value: room.id }));
  const path = withView(tableLink(room.id), made?.token);
  const link = `${shareUrl() || appUrl}/${path}`;
  return (
    <Dialog title={t.tableView} onClose={onClose}>
      {made ? (
        <div class="stack link-box">
          <Qr text={link} label={t.tvLink} />
          <input
            ref={field}
            class="link"
            readOnly
            aria-label={t.tvLink}
            value={link}
            onFocus={(event) => event.currentTarget.select()}
          />
          <small>{t.tvLinkLasts(dateAndTime(made.endsAt))}</small>
          <div class="row">
            <a class="button primary" href={`${appUrl}/${path}`} target="_blank" rel="noopener">
              <Icon name="screen" /> {t.openHere}
            </a>
            <button type="button" class="button" onClick={() => copy(field.current)}>
              <Icon name="link" /> {t.copyLink}
            </button>
          </div>
        </div>
      ) : (
        <p role="status">{failure ? explain(failure) : t.connecting}</p>
      )}
    </Dialog>
  );
}
