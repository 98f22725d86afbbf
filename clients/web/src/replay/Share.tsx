import { useRef } from "preact/hooks";
import { useViewToken, viewToken } from "../access/viewing";
import { dateAndTime, t } from "../i18n";
import { appUrl } from "../page";
import { replayLink, withView } from "../route";
import { server } from "../server";
import { copy, download, shareUrl } from "../share";
import { Action } from "../ui/Action";
import { Icon } from "../ui/Icon";
import type { LoadedReplay } from "./loading";
import { timeText } from "./playhead";
import { texts } from "./texts";

interface Props {
  loaded: LoadedReplay;
  ms: number;
  seat: number | undefined;
}

/** The link to a moment, and the archive. */
export function Share({ loaded: { replay, client }, ms, seat }: Props) {
  const field = useRef<HTMLInputElement>(null);
  const parts = [shareUrl() || appUrl, replayLink(replay.gameId), Math.floor(ms), seat];
  const isPrivate = !!replay.frames.at(-1)?.view?.public?.table?.private;
  const needsToken = replay.isOver && (server.guestsOff || isPrivate);
  const { made, failure } = useViewToken(needsToken, () => viewToken(client, { case: "gameId", value: replay.gameId }));
  const isReady = !needsToken || !!made || !!failure;
  const link = withView(parts.filter((part) => part !== undefined).join("/"), made?.token);
  const save = async () => download(`inktable-${replay.gameId}.ndjson`, await client.exportGame(replay.gameId));
  return (
    <>
      <label class="field">
        <span>{texts.momentLink(timeText(ms))}</span>
        <input ref={field} readOnly value={isReady ? link : ""} onFocus={(event) => event.currentTarget.select()} />
      </label>
      {made && <p class="note">{t.viewLinkLasts(dateAndTime(made.endsAt))}</p>}
      {!!failure && <p class="note">{texts.onlyForInsiders}</p>}
      {!replay.isOver && <p class="note">{isPrivate ? texts.onlyForInsiders : texts.opensWhenOver}</p>}
      {shareUrl() === "" && <p class="note">{t.onlyThisMachine}</p>}
      <button type="button" class="button primary" disabled={!isReady} onClick={() => copy(field.current)}>
        <Icon name="link" /> {t.copyLink}
      </button>
      {replay.isOver && <Action onAction={save}>{texts.download}</Action>}
    </>
  );
}
