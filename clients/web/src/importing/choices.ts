/** The corrections that a person can make to how a file is read. Each gives new choices from the old. */

import {
  CellEditSchema,
  ColumnChoiceSchema,
  ColumnRole,
  create,
  type ImportChoices,
  ImportChoicesSchema,
  type ImportPreview,
  type PreviewColumn,
} from "@inktable/sdk";

/** What a file lists: single words, lists of seven, or people. */
export type Kind = "words" | "lists" | "people";
export type Change = (choices: ImportChoices) => ImportChoices;

/** What the parts of a preview show and change. */
export interface Sheet {
  kind: Kind;
  preview: ImportPreview;
  choices: ImportChoices;
  change: (change: Change) => void;
}

const { UNUSED, WORD, CATEGORY, LEVEL, SYNONYMS, SHORT_NAMES, NAME, SURNAME, TEAM, CLUB, SEED } = ColumnRole;

/** The roles that a column can have. The first is the one that a file cannot do without. */
export const ROLES: Record<Kind, [ColumnRole, ...ColumnRole[]]> = {
  words: [WORD, CATEGORY, LEVEL, SYNONYMS, SHORT_NAMES, UNUSED],
  lists: [WORD, LEVEL, UNUSED],
  people: [NAME, SURNAME, TEAM, CLUB, SEED, UNUSED],
};
const SHARED_ROLES = [WORD, SYNONYMS, SHORT_NAMES];

export const NO_CHOICES = create(ImportChoicesSchema);

export function set(fields: Partial<ImportChoices>): Change {
  return (was) => ({ ...was, ...fields });
}

/** Changes how the file is cut into rows and cells. That renumbers them, so the choices about them are dropped. */
export function recut(fields: Partial<Pick<ImportChoices, "separator" | "encoding" | "sheet">>): Change {
  return ({ separator, encoding, sheet, language }) => ({
    ...NO_CHOICES,
    separator,
    encoding,
    sheet,
    language,
    ...fields,
  });
}

/** Gives a column a role, which another loses unless they can share it. The rest are fixed as they are shown. */
export function setRole(columns: PreviewColumn[], number: number, role: ColumnRole, alone = false): Change {
  const isShared = !alone && SHARED_ROLES.includes(role);
  const roleOf = (column: PreviewColumn) =>
    column.number === number ? role : column.role === role && !isShared ? UNUSED : column.role || UNUSED;
  return set({
    columns: columns.map((each) => create(ColumnChoiceSchema, { column: String(each.number), role: roleOf(each) })),
  });
}

export function editCell(row: number, column: number, text: string): Change {
  return (was) => {
    const others = was.edits.filter((edit) => edit.row !== row || edit.column !== column);
    return { ...was, edits: [...others, create(CellEditSchema, { row, column, text })] };
  };
}

export function setDropped(row: number, isDropped: boolean): Change {
  return (was) => ({
    ...was,
    droppedRows: [...was.droppedRows.filter((each) => each !== row), ...(isDropped ? [row] : [])],
  });
}

/** Makes an entry of a row that was read as a title or a comment. */
export function keepRow(row: number): Change {
  return (was) => ({ ...was, keptRows: [...new Set([...was.keptRows, row])] });
}
