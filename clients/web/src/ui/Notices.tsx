import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { noteFailure } from "../embed/refusals";
import { explain } from "../i18n";

const SHOWN_MS = 5000;
// A long notice, such as a mute with its reason, stays for as long as it takes to read.
const MS_PER_CHARACTER = 60;

interface Notice {
  text: string;
  shownMs: number;
}

type Show = (notice: Notice | undefined) => void;

// Each mounted `Notices`. An open dialog covers the page, so it has its own, and the latest one shows a notice.
const mounted: Show[] = [];

export function notify(text: string, shownMs = Math.max(SHOWN_MS, text.length * MS_PER_CHARACTER)): void {
  mounted.at(-1)?.({ text, shownMs });
}

export function report(failure: unknown): void {
  noteFailure(failure, false);
  notify(explain(failure));
}

export function Notices() {
  const [notice, setNotice] = useState<Notice>();
  // A plain effect is cleaned up only after the next paint, and until then a closed dialog would swallow notices.
  useLayoutEffect(() => {
    mounted.push(setNotice);
    return () => void mounted.splice(mounted.indexOf(setNotice), 1);
  }, []);
  useEffect(() => {
    const timer = notice && setTimeout(() => setNotice(undefined), notice.shownMs);
    return () => clearTimeout(timer);
  }, [notice]);
  return (
    <div class="notices" role="alert">
      {notice && <p>{notice.text}</p>}
    </div>
  );
}
