import { ImportWarningCode as Code, type ImportWarning, RowUse } from "@inktable/sdk";
import { languageWord } from "../i18n";
import type { Sheet } from "./choices";
import { type Change, editCell, keepRow, NO_CHOICES, ROLES, recut, set, setDropped, setRole } from "./choices";
import { encodingName } from "./Reading";
import { texts } from "./texts";

const MOST_COLUMN_BUTTONS = 8;
const QUOTED_CHARS = 48;
// These have too many causes to translate, so the server's English follows them.
const NEED_DETAIL = [Code.FILE_DAMAGED, Code.BAD_CHOICE];
const VALUE_NAMES: Record<string, (value: string) => string> = {
  language: languageWord,
  encoding: encodingName,
  text: excerpt,
};

function excerpt(text: string): string {
  const characters = [...text];
  return characters.length > QUOTED_CHARS ? `${characters.slice(0, QUOTED_CHARS).join("")}…` : text;
}

/** The warning in the reader's language. One that is newer than this app is in English. */
function sentenceOf({ code, values, message }: ImportWarning): string {
  const template = (texts.warnings as Record<string, string>)[Code[code] ?? ""];
  return template?.replace(/\{(\w+)\}/g, (_, key) => (VALUE_NAMES[key] ?? String)(values[key] ?? "")) ?? message;
}

/** Each label, with the change that it makes. */
function fixesFor({ code, row, column, values, blocking }: ImportWarning, sheet: Sheet): [string, Change][] {
  const { kind, preview, choices } = sheet;
  const useOnly = ({ number, name }: { number: number; name: string }): [string, Change] => {
    const example = name || preview.rows.find((each) => each.cells[number - 1])?.cells[number - 1];
    return [
      texts.useColumn(excerpt(example ?? "") || String(number)),
      setRole(preview.columns, number, ROLES[kind][0], true),
    ];
  };
  const drop: [string, Change][] = row ? [[texts.leaveOut, setDropped(row, true)]] : [];
  const clear: [string, Change][] = row && column ? [[texts.clearCell, editCell(row, column, "")]] : [];
  switch (code) {
    case Code.COLUMN_NEEDED:
      return preview.columns.slice(0, MOST_COLUMN_BUTTONS).map(useOnly);
    case Code.COLUMN_GUESSED:
      // With two columns, the other is the only choice.
      return preview.columns.length === 2
        ? preview.columns.filter((each) => each.role !== ROLES[kind][0]).map(useOnly)
        : [];
    case Code.EVERY_CELL_READ:
      return kind === "lists" ? [] : preview.columns.slice(0, 1).map(useOnly);
    case Code.BAD_CHOICE:
      return [[texts.startAgain, () => NO_CHOICES]];
    case Code.WRONG_ENCODING:
    case Code.UNREADABLE_TEXT:
      return choices.encoding ? [[texts.detectEncoding, recut({ encoding: "" })]] : drop;
    case Code.SHEET_LEFT_OUT:
      return [[texts.readSheet, recut({ sheet: values.sheet ?? "" })]];
    case Code.READ_AS_HEADING: {
      const isHeader = preview.rows.some((each) => each.number === row && each.use === RowUse.HEADER);
      return row ? [[texts.keepIt, isHeader ? set({ heading: false }) : keepRow(row)]] : [];
    }
    case Code.POSSIBLY_ONE:
      return preview.separator && preview.separator !== "none"
        ? [[texts.keepLinesWhole, recut({ separator: "none" })]]
        : [];
    case Code.EXTRA_CELL:
    case Code.BAD_SEED:
    case Code.TOO_MANY_SYNONYMS:
      return [...clear, ...drop];
    case Code.POSSIBLE_HEADING:
    case Code.POSSIBLY_SEVERAL:
    case Code.DOUBTFUL_TEXT:
    case Code.WORDS_ALIKE:
    case Code.NAMESAKE:
      return drop;
    default:
      return blocking ? drop : [];
  }
}

export function Warning({ warning, sheet }: { warning: ImportWarning; sheet: Sheet }) {
  const fix = (event: MouseEvent, change: Change) => {
    // The button is about to go, and the keyboard's place would go with it.
    const button = event.currentTarget as HTMLElement;
    (button.closest("tbody")?.querySelector("button") ?? button.closest<HTMLElement>(".dialog-body"))?.focus({
      preventScroll: true,
    });
    sheet.change(change);
  };
  return (
    <div class={warning.blocking ? "note warning bad" : "note warning"} tabIndex={-1}>
      <p>
        {sentenceOf(warning)} {NEED_DETAIL.includes(warning.code) && <small lang="en">{warning.values.detail}</small>}
      </p>
      {fixesFor(warning, sheet).map(([label, change], index) => (
        <button key={index} type="button" class="button" onClick={(event) => fix(event, change)}>
          {label}
        </button>
      ))}
    </div>
  );
}
