// An external merge sort: as many rows as fit in memory are sorted into a run, and the runs are merged.
import { Refusal } from '../../contracts/errors.ts';
import type { Cell, RowChunk } from '../../contracts/rows.ts';
import { forEachRow } from '../../sheets/row-file/columns.ts';
import { asBuffer } from '../../sheets/row-file/lines.ts';
import type { Order } from './order.ts';
import { presorted } from './presort.ts';
import type { Extent, Scratch } from './scratch.ts';

export interface Sorting extends Order {
  /** The places of the cells that `cellOf` reads. */
  places: number[];
  /** A row without a value comes last. */
  cellOf(cells: Cell[]): Cell;
}

interface Row {
  /** Its place in its run, before the sort. */
  at: number;
  value: Cell;
  rank: number;
  /** Worked out only if the rank does not settle its place. */
  key: string | null;
  bytes: Buffer;
  start: number;
  end: number;
}

type Compare = (one: Row, other: Row) => number;

interface Cursor {
  /** Its run's number. Of equal rows, the one from the earlier run comes first. */
  number: number;
  row: Row;
  rest: Iterator<Row>;
}

const MB = 1024 * 1024;
const RUN_BYTES = 16 * MB;
/** About what a `Row` and its key take. */
const ROW_BYTES = 120;
const CHUNK_BYTES = 64 * 1024;
/** A merge holds a chunk of every run, and a chunk holds at least one row. */
const MOST_MERGED_BYTES = 256 * MB;

function rowsOf(chunk: Uint8Array, { places, cellOf, rankOf }: Sorting, rows: Row[] = []): Row[] {
  const bytes = asBuffer(chunk);
  forEachRow(bytes, places, (cells, start, end) => {
    const value = cellOf(cells);
    const rank = value === null ? 0 : rankOf(value);
    rows.push({ at: rows.length, value, rank, key: null, bytes, start, end });
  });
  return rows;
}

function comparerOf({ keyOf, compare }: Sorting): Compare {
  return (one, other) => {
    if (one.value === null || other.value === null)
      return Number(one.value === null) - Number(other.value === null);
    if (one.rank < other.rank) return -1;
    if (one.rank > other.rank) return 1;
    if (one.value === other.value) return 0;
    return compare((one.key ??= keyOf(one.value)), (other.key ??= keyOf(other.value)));
  };
}

function* chunksOf(rows: Iterable<Row>): Generator<RowChunk> {
  let target = Buffer.alloc(0);
  let [length, count] = [0, 0];
  for (const { bytes, start, end } of rows) {
    if (length + end - start > target.length) {
      if (count > 0) yield { bytes: target.subarray(0, length), rows: count };
      target = Buffer.allocUnsafe(Math.max(CHUNK_BYTES, end - start));
      [length, count] = [0, 0];
    }
    length += bytes.copy(target, length, start, end);
    count++;
  }
  if (count > 0) yield { bytes: target.subarray(0, length), rows: count };
}

/** Where a cursor belongs among others, which are sorted with the first last. */
function placeAmong(cursors: Cursor[], { row, number }: Cursor, compare: Compare): number {
  let [low, high] = [0, cursors.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    const other = cursors[middle] as Cursor;
    if ((compare(row, other.row) || number - other.number) < 0) low = middle + 1;
    else high = middle;
  }
  return low;
}

function* merged(runs: Iterator<Row>[], compare: Compare): Generator<Row> {
  const cursors: Cursor[] = [];
  function advance(rest: Iterator<Row>, number: number): void {
    const next = rest.next();
    if (next.done) return;
    const cursor = { number, row: next.value, rest };
    const place = placeAmong(cursors, cursor, compare);
    for (let at = cursors.length; at > place; at--) cursors[at] = cursors[at - 1] as Cursor;
    cursors[place] = cursor;
  }
  runs.forEach(advance);
  for (let first = cursors.pop(); first; first = cursors.pop()) {
    yield first.row;
    advance(first.rest, first.number);
  }
}

function checkMergeFits(runs: Extent[][]): void {
  const widest = runs.map((run) => Math.max(...run.map(({ length }) => length)));
  if (widest.reduce((sum, length) => sum + length, 0) <= MOST_MERGED_BYTES) return;
  const message = `These rows are too wide to be sorted in ${MOST_MERGED_BYTES / MB} MB of memory. Sort them in the query.`;
  throw new Refusal(413, 'too_large', message);
}

/** Rows with equal keys keep their order. */
export async function* sorted(
  chunks: AsyncIterable<RowChunk>,
  sorting: Sorting,
  scratch: Scratch,
  runBytes = RUN_BYTES,
): AsyncGenerator<RowChunk> {
  const compare = comparerOf(sorting);
  const { rankOf, guessFor = () => rankOf } = sorting;
  const inOrder = (rows: Row[]): Row[] =>
    presorted(rows, guessFor).sort((one, other) => compare(one, other) || one.at - other.at);
  const runs: Extent[][] = [];
  let held: Row[] = [];
  let heldBytes = 0;
  for await (const { bytes, rows } of chunks) {
    rowsOf(bytes, sorting, held);
    heldBytes += bytes.length + rows * ROW_BYTES;
    if (heldBytes < runBytes) continue;
    runs.push(Array.from(chunksOf(inOrder(held)), (chunk) => scratch.append(chunk.bytes)));
    checkMergeFits(runs);
    [held, heldBytes] = [[], 0];
  }

  function* readRun(run: Extent[]): Generator<Row> {
    for (const extent of run) yield* rowsOf(scratch.read(extent), sorting);
  }
  yield* chunksOf(merged([...runs.map(readRun), inOrder(held).values()], compare));
}
