/** Where a preview shows each warning. */

import { ImportWarningCode as Code, type ImportPreview, type ImportWarning } from "@inktable/sdk";

// The server gives these a row, but they are about the whole file.
const ABOUT_THE_FILE = [
  Code.TOO_MANY_ENTRIES,
  Code.COLUMN_NEEDED,
  Code.COLUMN_GUESSED,
  Code.COLUMN_LEFT_OUT,
  Code.EVERY_CELL_READ,
  Code.LEVEL_ADJUSTED,
];

function isAboutRow({ row, code }: ImportWarning): boolean {
  return row > 0 && !ABOUT_THE_FILE.includes(code);
}

export function rowWarnings({ warnings }: ImportPreview): ImportWarning[] {
  return warnings.filter(isAboutRow);
}

/** The unused columns share one warning. A guessed language has none, because its menu says so. */
export function fileWarnings({ warnings }: ImportPreview): ImportWarning[] {
  const unused = warnings.filter((each) => each.code === Code.COLUMN_LEFT_OUT);
  const column = unused.map((each) => each.values.column).join(", ");
  return [
    ...warnings.filter((each) => !isAboutRow(each) && each.code !== Code.LANGUAGE_GUESSED && !unused.includes(each)),
    ...unused.slice(0, 1).map((first) => ({ ...first, values: { column } })),
  ];
}
