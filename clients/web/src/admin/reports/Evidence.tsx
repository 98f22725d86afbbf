import { type ChatMessage, Drawing, type InkChunk, type Report, Tool } from "@inktable/sdk";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Painter } from "../../canvas/painter";
import { shownName, t } from "../../i18n";
import { Messages } from "../parts/Messages";
import { texts } from "../texts";

const words = texts.reports;
const MAX_EARLIER_STATES = 5;

export function Evidence({ report, ink, messages }: { report: Report; ink: InkChunk[]; messages: ChatMessage[] }) {
  const kind = report.content?.kind;
  if (ink.length > 0) return <DrawingEvidence ink={ink} label={t.drawingBy(shownName(report.author))} />;
  if (!report.text) return <p class="empty">{words.noEvidence}</p>;
  return (
    <>
      <blockquote class="quote" dir="auto">
        {report.text}
      </blockquote>
      {kind?.case === "message" && messages.length > 1 && (
        <>
          <h3 class="subheading">{words.earlierMessages}</h3>
          <Messages messages={messages} markedId={kind.value.messageId} />
        </>
      )}
    </>
  );
}

function addsInk({ kind }: InkChunk): boolean {
  return kind.case === "stroke" && kind.value.tool !== Tool.ERASER;
}

/**
 * The states that the author went on to clear, undo or erase, each as a count of chunks. If there are many, it keeps
 * those before the longest runs of removal, where a clear counts as the longest of all.
 */
function earlierStates(ink: InkChunk[]): number[] {
  const runs: { end: number; removed: number }[] = [];
  for (const [index, chunk] of ink.entries()) {
    if (addsInk(chunk)) continue;
    const before = ink[index - 1];
    if (before && addsInk(before)) runs.push({ end: index, removed: 0 });
    const run = runs.at(-1);
    if (run) run.removed += chunk.kind.case === "clear" ? ink.length : 1;
  }
  const longest = runs.reverse().sort((a, b) => b.removed - a.removed);
  return longest
    .slice(0, MAX_EARLIER_STATES)
    .map(({ end }) => end)
    .sort((a, b) => a - b);
}

function drawingOf(ink: InkChunk[], end: number): Drawing {
  const drawing = new Drawing();
  for (const chunk of ink.slice(0, end)) drawing.add(chunk);
  return drawing;
}

/** A drawing that can be wound back. If it was wiped before the report, it opens on what was there before. */
function DrawingEvidence({ ink: unordered, label }: { ink: InkChunk[]; label: string }) {
  const ink = useMemo(
    () => unordered.toSorted((a, b) => Number(a.penEpoch - b.penEpoch) || a.sequence - b.sequence),
    [unordered],
  );
  const earlier = useMemo(() => earlierStates(ink), [ink]);
  const [end, setEnd] = useState(() => {
    const wasWiped = !addsInk(ink.at(-1) as InkChunk);
    return (wasWiped && earlier.at(-1)) || ink.length;
  });
  return (
    <div class="padded stack drawing-evidence">
      <Ink ink={ink} end={end} label={label} />
      <input
        type="range"
        aria-label={words.strokes}
        min={1}
        max={ink.length}
        value={end}
        onInput={(event) => setEnd(event.currentTarget.valueAsNumber)}
      />
      {earlier.length > 0 && (
        <div class="states">
          {[...earlier, ink.length].map((each, index) => (
            <button key={each} type="button" aria-pressed={each === end} onClick={() => setEnd(each)}>
              <Ink ink={ink} end={each} />
              {each === ink.length ? words.asReported : words.beforeWipe(index + 1)}
            </button>
          ))}
        </div>
      )}
    </div>
  );
}

function Ink({ ink, end, label }: { ink: InkChunk[]; end: number; label?: string }) {
  const ref = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    const painter = new Painter(ref.current as HTMLCanvasElement, drawingOf(ink, end), true);
    return () => painter.stop();
  }, [ink, end]);
  return <canvas ref={ref} class="picture" role={label ? "img" : undefined} aria-label={label} />;
}
