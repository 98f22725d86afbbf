import { useRef } from "preact/hooks";
import { t } from "../i18n";
import { replayLink } from "../route";
import { copy, useShareUrl } from "../share";
import { Action } from "../ui/Action";
import { Dialog } from "../ui/Dialog";
import { Icon } from "../ui/Icon";
import type { Opened } from "./loading";
import { timeText } from "./playhead";
import { texts } from "./texts";

const DOWNLOAD_KEPT_MS = 60_000;

interface Props {
  opened: Opened;
  ms: number;
  seat: number | undefined;
  onClose: () => void;
}

export function Share({ opened: { replay, client }, ms, seat, onClose }: Props) {
  const field = useRef<HTMLInputElement>(null);
  const parts = [useShareUrl(client) || location.origin, replayLink(replay.gameId), Math.floor(ms), seat];
  const download = async () => {
    const href = URL.createObjectURL(await client.exportGame(replay.gameId));
    Object.assign(document.createElement("a"), { href, download: `inktable-${replay.gameId}.ndjson` }).click();
    setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_KEPT_MS);
  };
  return (
    <Dialog title={texts.share} onClose={onClose}>
      <label class="field">
        <span>{texts.momentLink(timeText(ms))}</span>
        <input
          ref={field}
          readOnly
          value={parts.filter((part) => part !== undefined).join("/")}
          onFocus={(event) => event.currentTarget.select()}
        />
      </label>
      <button type="button" class="button primary" onClick={() => copy(field.current)}>
        <Icon name="link" /> {t.copyLink}
      </button>
      {replay.isOver && <Action does={download}>{texts.download}</Action>}
    </Dialog>
  );
}
