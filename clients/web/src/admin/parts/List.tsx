import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { useLoad } from "../loading";
import { texts } from "../texts";
import { Loaded } from "./Page";

export const PAGE_SIZE = 20;
// The server may answer with an empty page although more follow. So many are skipped before the reader is asked.
const MAX_EMPTY_PAGES = 20;

/** A column's heading, and what it shows of a row. A column of buttons has no heading. */
export type Column<Row> = [string, (row: Row) => ComponentChildren];

interface TableProps<Row> {
  label: string;
  columns: Column<Row>[];
  keyOf(row: Row): string | bigint;
  /** What to say when there are no rows. */
  empty: string;
}

/** A table that turns into a stack of cards on a phone. */
export function Table<Row>({ label, columns, keyOf, empty, rows }: TableProps<Row> & { rows: Row[] }) {
  if (rows.length === 0) return <p class="empty">{empty}</p>;
  return (
    <table class="data" aria-label={label}>
      <thead>
        <tr>
          {columns.map(([heading]) => (
            <th key={heading} scope="col">
              {heading || <span class="visually-hidden">{texts.actions}</span>}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={String(keyOf(row))}>
            {columns.map(([heading, cell]) => (
              <td key={heading} data-label={heading}>
                <div>{cell(row)}</div>
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

interface ListProps<Row, Answer> extends TableProps<Row> {
  fetchPage(page: { pageSize: number; pageToken: string }): Promise<Answer>;
  rowsOf(answer: Answer): Row[];
  pageSize?: number;
  refreshMs?: number | undefined;
}

/** A table of what a call lists, page by page. Give it a `key` that changes with its filters. */
export function List<Row, Answer extends { nextPageToken: string }>(props: ListProps<Row, Answer>) {
  const { fetchPage, rowsOf, pageSize = PAGE_SIZE, refreshMs } = props;
  const [tokens, setTokens] = useState<string[]>([]);
  const load = async () => {
    let answer = await fetchPage({ pageSize, pageToken: tokens.at(-1) ?? "" });
    for (let skipped = 0; skipped < MAX_EMPTY_PAGES && answer.nextPageToken && !rowsOf(answer).length; skipped++)
      answer = await fetchPage({ pageSize, pageToken: answer.nextPageToken });
    return { rows: rowsOf(answer), next: answer.nextPageToken };
  };
  const page = useLoad(load, [tokens], refreshMs);
  const next = page.value?.next;
  const empty = next ? texts.noneYet : tokens.length > 0 ? texts.noMore : props.empty;
  // The buttons are never `disabled`, which would take the keyboard's focus from them while a page loads.
  return (
    <>
      <Loaded from={page}>{({ rows }) => <Table {...props} rows={rows} empty={empty} />}</Loaded>
      {(next || tokens.length > 0) && (
        <nav class="pager" aria-label={texts.pagesOf(props.label)}>
          <span class="grow muted" aria-live="polite">
            {texts.page(tokens.length + 1)}
          </span>
          <button
            type="button"
            class="button small"
            aria-disabled={tokens.length === 0}
            onClick={() => tokens.length > 0 && setTokens(tokens.slice(0, -1))}
          >
            {texts.previous}
          </button>
          <button
            type="button"
            class="button small"
            aria-disabled={!next}
            onClick={() => next && setTokens([...tokens, next])}
          >
            {texts.next}
          </button>
        </nav>
      )}
    </>
  );
}
