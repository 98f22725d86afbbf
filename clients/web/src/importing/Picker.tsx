import { useState } from "preact/hooks";
import { texts } from "./texts";

export interface Picked {
  bytes: Uint8Array;
  /** Pasted text has none. */
  fileName?: string;
}

interface Props {
  label: string;
  fileLabel: string;
  maxBytes: number;
  text: string;
  onText: (text: string) => void;
  onPick: (picked: Picked) => void;
}

/** A box for pasted text, and a choice of a file. */
export function Picker({ label, fileLabel, maxBytes, text, onText, onPick }: Props) {
  const [problem, setProblem] = useState("");
  const pick = async (file: Blob) => {
    if (file.size > maxBytes) return setProblem(texts.overSize(Math.floor(maxBytes / 1024)));
    const buffer = await file.arrayBuffer().catch(() => undefined);
    setProblem(buffer ? "" : texts.cannotOpen);
    if (buffer) onPick({ bytes: new Uint8Array(buffer), ...(file instanceof File && { fileName: file.name }) });
  };
  return (
    <div class="stack">
      <label class="field">
        <span>{label}</span>
        <textarea rows={6} value={text} onInput={(event) => onText(event.currentTarget.value)} />
      </label>
      <button type="button" class="button primary" disabled={!text.trim()} onClick={() => pick(new Blob([text]))}>
        {texts.preview}
      </button>
      <label class="field">
        <span>{fileLabel}</span>
        <input
          type="file"
          onChange={(event) => {
            const file = event.currentTarget.files?.[0];
            if (file) void pick(file);
            event.currentTarget.value = ""; // This lets the same file be chosen again once it is corrected.
          }}
        />
      </label>
      <div class="stack" role="alert">
        {problem && <p class="note bad">{problem}</p>}
      </div>
    </div>
  );
}
