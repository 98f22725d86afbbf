import type { ImportChoices, ImportPreview } from "@inktable/sdk";
import { useEffect, useRef, useState } from "preact/hooks";
import { explain, t } from "../i18n";
import { Dialog } from "../ui/Dialog";
import { IconButton } from "../ui/Icon";
import type { Kind } from "./choices";
import "./preview.css";
import { Reading } from "./Reading";
import { Rows } from "./Rows";
import { texts } from "./texts";
import { PAGE_ROWS, type Read, usePreview } from "./usePreview";
import { Warning } from "./Warning";
import { fileWarnings, rowWarnings } from "./warnings";

interface Props {
  kind: Kind;
  /** How many entries are needed. */
  fewest: number;
  read: Read;
  isPasted: boolean;
  onConfirm: (choices: ImportChoices, preview: ImportPreview) => Promise<unknown>;
  onClose: () => void;
}

/** Shows how a word list or a roster was read, and lets the person correct that before it counts. */
export function Preview({ kind, fewest, read, isPasted, onConfirm, onClose }: Props) {
  const { preview, choices, failure, isBusy, change, turnTo, retry } = usePreview(read);
  const [attempt, setAttempt] = useState<{ with?: ImportChoices; step?: "waiting" | "running"; failure?: unknown }>({});
  const body = useRef<HTMLDivElement>(null);
  const jumpTo = useJump(body, preview, turnTo);
  const sheet = preview && { kind, preview, choices, change };
  const isBlocked = !!preview?.warnings.some((warning) => warning.blocking);
  const isShort = !!preview && !isBlocked && preview.count < fewest;
  const flagged = (preview ? rowWarnings(preview) : []).filter((warning) => warning.blocking || !isBlocked);
  const flaggedRows = [...new Set(flagged.map((warning) => warning.row))].sort((one, other) => one - other);
  const refusal = failure ?? (attempt.with === choices ? attempt.failure : undefined);
  const mayConfirm = !!preview && !isBlocked && !isShort && failure === undefined;

  // A press straight after an edit waits for that edit's preview, which may block the import or guess another language.
  useEffect(() => {
    if (attempt.step !== "waiting" || isBusy) return;
    if (!mayConfirm || attempt.with !== choices) return setAttempt({});
    setAttempt({ step: "running" });
    onConfirm(choices, preview).catch((failure) => setAttempt({ with: choices, failure }));
  }, [attempt, isBusy]);
  return (
    <Dialog title={texts.titles[kind]} wide onClose={onClose}>
      <div class="preview stack" ref={body} aria-busy={isBusy}>
        {sheet && <Reading sheet={sheet} isPasted={isPasted} />}
        {sheet &&
          fileWarnings(sheet.preview).map((warning, index) => <Warning key={index} warning={warning} sheet={sheet} />)}
        {sheet && sheet.preview.rows.length > 0 && <Rows sheet={sheet} />}
        {preview && <Pages preview={preview} turnTo={(first) => jumpTo.page(first)} />}
      </div>
      <footer class="preview-footer">
        <div class="stack" role="alert">
          {refusal !== undefined && <p class="note bad">{explain(refusal)}</p>}
          {isShort && (
            <p class="note bad">
              {kind === "people" ? texts.nobodyNew : t.deckTooSmall(String(fewest), String(preview.count))}
            </p>
          )}
        </div>
        <p class="grow" role="status">
          <b>{preview && !isBusy ? texts.counts[kind](preview.count) : failure && !isBusy ? "" : texts.reading}</b>
        </p>
        {flaggedRows.length > 0 && (
          <button type="button" class={isBlocked ? "button danger" : "button"} onClick={() => jumpTo.next(flaggedRows)}>
            {(isBlocked ? texts.toFix : texts.toCheck)(flaggedRows.length)}
          </button>
        )}
        {failure !== undefined ? (
          <button type="button" class="button primary" aria-busy={isBusy} onClick={retry}>
            {texts.tryAgain}
          </button>
        ) : (
          <button
            type="button"
            class="button primary"
            disabled={!mayConfirm}
            aria-busy={!!attempt.step}
            onClick={() => attempt.step || setAttempt({ step: "waiting", with: choices })}
          >
            {texts.confirm[kind]}
          </button>
        )}
      </footer>
    </Dialog>
  );
}

/** Scrolls to a row once its page has come. */
function useJump(
  body: { current: HTMLElement | null },
  preview: ImportPreview | undefined,
  turnTo: (first: number) => void,
) {
  const [target, setTarget] = useState<{ row: number; isWarning: boolean }>();
  const lastWarned = useRef(0);
  useEffect(() => {
    const row = target && body.current?.querySelector(`[data-row="${target.row}"]`);
    if (!row) return;
    row.scrollIntoView({ block: "center" });
    if (target.isWarning) row.querySelector<HTMLElement>(".warning")?.focus({ preventScroll: true });
    setTarget(undefined);
  }, [target, preview]);
  return {
    page: (first: number) => {
      turnTo(first);
      setTarget({ row: first, isWarning: false });
    },
    /** Goes round these rows, one at each call. */
    next: (rows: number[]) => {
      const row = rows.find((each) => each > lastWarned.current) ?? rows[0] ?? 1;
      lastWarned.current = row;
      if (!preview?.rows.some((shown) => shown.number === row)) turnTo(Math.max(1, row - 2));
      setTarget({ row, isWarning: true });
    },
  };
}

function Pages({ preview: { rows, rowCount }, turnTo }: { preview: ImportPreview; turnTo: (first: number) => void }) {
  const [first, last] = [rows[0]?.number ?? 1, rows.at(-1)?.number ?? 0];
  if (first === 1 && last >= rowCount) return null;
  // A page of wide rows is short, and going back a full page would skip some.
  const step = last < rowCount ? rows.length : PAGE_ROWS;
  return (
    <div class="row centred">
      <IconButton
        icon="left"
        label={texts.earlierRows}
        disabled={first === 1}
        onClick={() => turnTo(Math.max(1, first - step))}
      />
      <span>{texts.rowsOf(first, last, rowCount)}</span>
      <IconButton icon="right" label={texts.laterRows} disabled={last >= rowCount} onClick={() => turnTo(last + 1)} />
      {rowCount > 2 * PAGE_ROWS && (
        <input
          class="go-to-row"
          type="number"
          min={1}
          max={rowCount}
          aria-label={texts.goToRow}
          placeholder={texts.goToRow}
          onChange={({ currentTarget: { valueAsNumber } }) =>
            valueAsNumber >= 1 && turnTo(Math.min(rowCount, Math.floor(valueAsNumber)))
          }
        />
      )}
    </div>
  );
}
