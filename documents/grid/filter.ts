import type { Cell, RowChunk } from '../../contracts/rows.ts';
import { forEachRow } from '../../sheets/row-file/columns.ts';
import type { Column } from '../columns.ts';
import { isComparable, orderOf } from './order.ts';
import type { Plan, Test } from './plan.ts';
import { containing, searching } from './search.ts';

/** Looks at the cells at `places` of a row. */
export interface RowCheck {
  places: number[];
  holds(cells: Cell[]): boolean;
}

function valueCheck(column: Column, test: Test, locale: string): (cell: string) => boolean {
  if (test.kind === 'null') return () => false;
  if (test.kind === 'empty') return (cell) => cell === '';
  if (test.kind === 'contains') return containing(column, test.text);
  const { keyOf, compare } = orderOf(column, locale);
  if (test.kind === 'equals') return (cell) => keyOf(cell) === test.key;
  const { from, to } = test;
  return (cell) => {
    const key = keyOf(cell);
    if (column.type !== 'text' && !isComparable(key)) return false;
    return (from === null || compare(key, from) >= 0) && (to === null || compare(key, to) <= 0);
  };
}

export function checksOf(columns: Column[], { tests, locale }: Plan): RowCheck[] {
  return tests.map((test) => {
    const holds = valueCheck(columns[test.at] as Column, test, locale);
    const takesNull = test.kind === 'null' || test.kind === 'empty';
    return {
      places: [test.at],
      holds(cells) {
        const cell = cells[test.at] ?? null;
        return cell === null ? takesNull : holds(cell);
      },
    };
  });
}

function kept(
  { bytes }: RowChunk,
  places: number[],
  isKept: (cells: Cell[], row: number) => boolean,
): RowChunk {
  const pieces: Uint8Array[] = [];
  let row = 0;
  forEachRow(bytes, places, (cells, start, end) => {
    if (isKept(cells, row++)) pieces.push(bytes.subarray(start, end));
  });
  return { bytes: Buffer.concat(pieces), rows: pieces.length };
}

/** The rows that pass every check and hold every word. */
export async function* matching(
  chunks: AsyncIterable<RowChunk>,
  columns: Column[],
  checks: RowCheck[],
  words: string[],
): AsyncGenerator<RowChunk> {
  const places = checks.flatMap((check) => check.places);
  const search = searching(columns, words);
  for await (let chunk of chunks) {
    if (checks.length > 0)
      chunk = kept(chunk, places, (cells) => checks.every(({ holds }) => holds(cells)));
    if (words.length > 0) {
      const matches = search(chunk.bytes);
      chunk = kept(chunk, [], (_, row) => matches[row] === true);
    }
    if (chunk.rows > 0) yield chunk;
  }
}
