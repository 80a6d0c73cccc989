import {
  encodeRows,
  type Cell,
  type ResultColumn,
  type RowChunk,
  type RowStream,
} from '../../contracts/rows.ts';

type Rows = AsyncIterable<readonly Cell[]> | Iterable<readonly Cell[]>;

const ROWS_PER_CHUNK = 500;

/** A stream of rows that do not come from a query, such as an audit list. */
export function rowStreamFrom(columns: ResultColumn[], rows: Rows): RowStream {
  return { columns, chunks: encodeChunks(rows, columns.length) };
}

async function* encodeChunks(rows: Rows, width: number): AsyncGenerator<RowChunk> {
  let held: (readonly Cell[])[] = [];
  for await (const row of rows) {
    if (row.length !== width) {
      throw new Error(`A row has ${row.length} values, but there are ${width} columns`);
    }
    held.push(row);
    if (held.length === ROWS_PER_CHUNK) {
      yield encodeRows(held);
      held = [];
    }
  }
  if (held.length > 0) yield encodeRows(held);
}
