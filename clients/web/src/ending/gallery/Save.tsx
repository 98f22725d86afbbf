import { useEffect, useMemo, useState } from "preact/hooks";
import { gameIn } from "../../games";
import { brand } from "../../page";
import { useGame } from "../../room/context";
import { download } from "../../share";
import { notify, report } from "../../ui/Notices";
import { texts } from "../texts";
import type { Exhibit } from "./exhibits";

type Format = "picture" | "animation";

/** Makes a picture or an animation, and downloads it or offers to share it. */
export function Save({ fetch }: { fetch: () => Promise<Exhibit[]> }) {
  const { view } = useGame();
  const [progress, setProgress] = useState<number>();
  const [ready, setReady] = useState<File>();
  const closing = useMemo(() => new AbortController(), []);
  useEffect(() => () => closing.abort(), []);

  const make = async (format: Format) => {
    const [files, exhibits] = await Promise.all([import("./files"), fetch()]);
    if (exhibits.length === 0) return notify(texts.nothingToSave);
    const game = gameIn(view)?.definition;
    const onProgress = (share: number) => {
      closing.signal.throwIfAborted();
      setProgress(share);
    };
    const blob = await files[format](exhibits, `${game?.title} · ${brand.name}`, onProgress);
    closing.signal.throwIfAborted();
    const part = exhibits.length === 1 ? `-${exhibits[0]?.drawing.canvasId}` : "";
    const name = `${game?.name}-${view.gameId.slice(0, 6)}${part}.${blob.type.split("/")[1]}`;
    const file = new File([blob], name, { type: blob.type });
    // Sharing must start from a tap, and the one that began this work has lapsed.
    if (navigator.canShare?.({ files: [file] })) setReady(file);
    else save(file);
  };
  const begin = (format: Format) => {
    setReady(undefined);
    setProgress(0);
    make(format)
      .catch((failure) => closing.signal.aborted || report(failure))
      .finally(() => setProgress(undefined));
  };
  return (
    <div class="stack save">
      <div class="row fill">
        {(["picture", "animation"] as const).map((format) => (
          <button
            key={format}
            type="button"
            class="button"
            disabled={progress !== undefined}
            onClick={() => begin(format)}
          >
            {texts[format]}
          </button>
        ))}
      </div>
      {progress !== undefined && <progress aria-label={texts.making} value={progress} />}
      {ready && (
        <div class="row fill" role="status" ref={(row) => row?.scrollIntoView({ block: "nearest" })}>
          <button type="button" class="button primary" onClick={() => share(ready)}>
            {texts.share}
          </button>
          <button type="button" class="button" onClick={() => save(ready)}>
            {texts.download}
          </button>
        </div>
      )}
    </div>
  );
}

function save(file: File): void {
  download(file.name, file);
  notify(texts.downloaded);
}

/** A frame may be forbidden to share, and then the file is downloaded. An `AbortError` is the user's own "Cancel". */
function share(file: File): void {
  navigator.share({ files: [file] }).catch((failure) => failure.name === "AbortError" || save(file));
}
