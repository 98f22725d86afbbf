import { useEffect, useMemo, useState } from "preact/hooks";
import { texts } from "../ending/texts";
import { download } from "../share";
import { notify, report } from "../ui/Notices";
import "./save.css";

/** It is given the share that is done, and may throw to stop the work. */
export type OnProgress = (share: number) => void;

interface Props<Format> {
  formats: Format[];
  /** A file that is ready is dropped when this changes. */
  edition?: number;
  /** Gives the file's contents and its name without a suffix, or nothing if there is nothing to save. */
  make(format: Format, onProgress: OnProgress): Promise<{ name: string; blob: Blob } | undefined>;
}

/** Makes a picture or an animation, and downloads it or offers to share it. */
export function SaveFile<Format extends "picture" | "animation">({ formats, edition, make }: Props<Format>) {
  const [progress, setProgress] = useState<number>();
  const [ready, setReady] = useState<File>();
  const closing = useMemo(() => new AbortController(), []);
  useEffect(() => () => closing.abort(), []);
  useEffect(() => setReady(undefined), [edition]);

  const offer = async (format: Format) => {
    const made = await make(format, (share) => {
      closing.signal.throwIfAborted();
      setProgress(share);
    });
    closing.signal.throwIfAborted();
    if (!made) return notify(texts.nothingToSave);
    const { name, blob } = made;
    const file = new File([blob], `${name}.${blob.type.split("/")[1]}`, { type: blob.type });
    // Sharing must start from a tap, and the one that began this work has lapsed.
    if (navigator.canShare?.({ files: [file] })) setReady(file);
    else save(file);
  };
  const begin = (format: Format) => {
    setReady(undefined);
    setProgress(0);
    offer(format)
      .catch((failure) => closing.signal.aborted || report(failure))
      .finally(() => setProgress(undefined));
  };
  return (
    <div class="stack save">
      <div class="row fill">
        {formats.map((format) => (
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
