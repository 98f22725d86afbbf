import { useRef } from "preact/hooks";
import { t } from "../i18n";
import { appUrl } from "../page";
import { replayLink } from "../route";
import { copy, download, shareUrl } from "../share";
import { Action } from "../ui/Action";
import { Dialog } from "../ui/Dialog";
import { Icon } from "../ui/Icon";
import type { LoadedReplay } from "./loading";
import { timeText } from "./playhead";
import { texts } from "./texts";

interface Props {
  loaded: LoadedReplay;
  ms: number;
  seat: number | undefined;
  onClose: () => void;
}

export function Share({ loaded: { replay, client }, ms, seat, onClose }: Props) {
  const field = useRef<HTMLInputElement>(null);
  const parts = [shareUrl() || appUrl, replayLink(replay.gameId), Math.floor(ms), seat];
  const save = async () => download(`inktable-${replay.gameId}.ndjson`, await client.exportGame(replay.gameId));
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
      {replay.isOver && <Action onAction={save}>{texts.download}</Action>}
    </Dialog>
  );
}
