import { ColumnRole, type PreviewColumn, type PreviewRow, RowUse } from "@inktable/sdk";
import { useEffect, useRef, useState } from "preact/hooks";
import { Icon } from "../ui/Icon";
import type { Sheet } from "./choices";
import { editCell, keepRow, ROLES, setDropped, setRole } from "./choices";
import { texts } from "./texts";
import { Warning } from "./Warning";
import { rowWarnings } from "./warnings";

const CELL_CHARS = 200;
const ROW_STEPS: Record<string, number> = { ArrowUp: -1, ArrowDown: 1, Enter: 1 };

/** A page of rows. Tab stops in only one of them, and the up and down keys move to the others. */
export function Rows({ sheet }: { sheet: Sheet }) {
  const { columns, rows } = sheet.preview;
  const [focused, setFocused] = useState(0);
  const scroller = useRef<HTMLDivElement>(null);
  const width = Math.max(columns.length, ...rows.map((row) => row.cells.length));
  const current = rows.find((row) => row.number === focused) ?? rows[0];
  // On a phone, the column that matters may be several screens to the right.
  useEffect(() => {
    const [corner, main] = [".corner", ".main"].map((name) => scroller.current?.querySelector<HTMLElement>(name));
    const isHidden = main && main.offsetLeft + main.offsetWidth > (scroller.current?.clientWidth ?? 0);
    if (isHidden) scroller.current?.scrollTo({ left: main.offsetLeft - (corner?.offsetWidth ?? 0) });
  }, []);
  return (
    <div class="preview-rows" ref={scroller}>
      <table aria-label={texts.rows}>
        <thead>
          <tr>
            <td class="corner" />
            {Array.from({ length: width }, (_, index) => (
              <ColumnHead key={index} sheet={sheet} column={columns[index]} />
            ))}
          </tr>
        </thead>
        {rows.map((row) => (
          <Row
            key={row.number}
            sheet={sheet}
            row={row}
            width={width}
            isCurrent={row === current}
            onFocus={setFocused}
          />
        ))}
      </table>
    </div>
  );
}

function ColumnHead({ sheet, column }: { sheet: Sheet; column: PreviewColumn | undefined }) {
  if (!column) return <td />;
  const { kind, preview, choices, change } = sheet;
  // A choice shows at once, so that a second one builds on it although the server has yet to answer.
  const columns = preview.columns.map((each, index) => ({ ...each, role: choices.columns[index]?.role ?? each.role }));
  const role = columns[column.number - 1]?.role || ColumnRole.UNUSED;
  return (
    <th scope="col" class={role === ROLES[kind][0] ? "main" : role === ColumnRole.UNUSED ? "unused" : ""}>
      <select
        aria-label={texts.columnHolds(column.name || String(column.number))}
        value={role}
        onChange={(event) => change(setRole(columns, column.number, Number(event.currentTarget.value)))}
      >
        {[...new Set([...ROLES[kind], role])].map((each) => (
          <option key={each} value={each}>
            {each === ColumnRole.LEVEL && kind === "words" ? texts.points : texts.roles[each]}
          </option>
        ))}
      </select>
    </th>
  );
}

function moveFocus(event: KeyboardEvent): void {
  const [step, target] = [ROW_STEPS[event.key], event.target as HTMLElement];
  const { column } = target.dataset;
  if (!step || column === undefined || event.isComposing || (event.key === "Enter" && column === "0")) return;
  const inColumn = [...(target.closest("table")?.querySelectorAll<HTMLElement>(`[data-column="${column}"]`) ?? [])];
  event.preventDefault();
  inColumn[inColumn.indexOf(target) + step]?.focus();
}

interface RowProps {
  sheet: Sheet;
  row: PreviewRow;
  width: number;
  isCurrent: boolean;
  onFocus: (row: number) => void;
}

function Row({ sheet, row, width, isCurrent, onFocus }: RowProps) {
  const { preview, choices, change } = sheet;
  const { number, cells, entries } = row;
  const isDropped = choices.droppedRows.includes(number);
  const isOut = isDropped || row.use === RowUse.HEADING;
  const warnings = rowWarnings(preview).filter((warning) => warning.row === number);
  const isUsed = (column: number) =>
    preview.columns[column - 1]?.role !== ColumnRole.UNUSED || warnings.some((each) => each.column === column);
  // A warning that gives the new name says this already.
  const isChanged = entries.some((entry) => !cells.includes(entry)) && !warnings.some((each) => each.values.name);
  const tabIndex = isCurrent ? 0 : -1;
  const label = isOut ? texts.restoreRow(number) : texts.dropRow(number);
  return (
    <tbody
      data-row={number}
      class={`use-${RowUse[isDropped ? RowUse.DROPPED : row.use]?.toLowerCase()}`}
      onFocusIn={() => onFocus(number)}
      onKeyDown={moveFocus}
    >
      <tr>
        <th scope="row">
          <button
            type="button"
            title={label}
            aria-label={label}
            data-column={0}
            tabIndex={tabIndex}
            onClick={() => change(isOut && !isDropped ? keepRow(number) : setDropped(number, !isDropped))}
          >
            <small>{number}</small>
            <Icon name={isOut ? "undo" : "close"} />
          </button>
        </th>
        {Array.from({ length: width }, (_, index) => {
          const [column, text] = [index + 1, cells[index] ?? ""];
          const edited = choices.edits.find((edit) => edit.row === number && edit.column === column);
          return isUsed(column) ? (
            <td key={column}>
              <Cell
                text={edited?.text ?? text}
                label={texts.cell(number, column)}
                column={column}
                tabIndex={tabIndex}
                onEdit={(text) => change(editCell(number, column, text))}
              />
            </td>
          ) : (
            <td key={column} class="unused" title={text}>
              <bdi>{text}</bdi>
            </td>
          );
        })}
      </tr>
      {(warnings.length > 0 || isChanged) && (
        <tr>
          <td colSpan={width + 1}>
            <div class="about-row">
              {isChanged && <small>{texts.readAs(entries.join(" · "))}</small>}
              {warnings.map((warning, index) => (
                <Warning key={index} warning={warning} sheet={sheet} />
              ))}
            </div>
          </td>
        </tr>
      )}
    </tbody>
  );
}

/** What is typed stays in the cell, whatever the server answers meanwhile, until the focus leaves or Enter is pressed. */
function Cell(props: {
  text: string;
  label: string;
  column: number;
  tabIndex: number;
  onEdit: (text: string) => void;
}) {
  const [typed, setTyped] = useState<string>();
  const commit = ({ currentTarget: { value } }: { currentTarget: HTMLInputElement }) => {
    if (typed !== undefined && value !== props.text) props.onEdit(value);
    setTyped(undefined);
  };
  return (
    <input
      dir="auto"
      aria-label={props.label}
      data-column={props.column}
      tabIndex={props.tabIndex}
      maxLength={CELL_CHARS}
      autoComplete="off"
      autoCapitalize="off"
      value={typed ?? props.text}
      onInput={(event) => setTyped(event.currentTarget.value)}
      onBlur={commit}
      onKeyDown={(event) => {
        if (event.key === "Enter" && !event.isComposing) commit(event);
        if (event.key !== "Escape" || typed === undefined) return;
        event.preventDefault(); // The key takes back the typing, and leaves the dialog open.
        setTyped(undefined);
      }}
    />
  );
}
