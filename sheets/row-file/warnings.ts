import { counted } from '../../contracts/counted.ts';
import {
  decodeRows,
  type ResultColumn,
  type RowChunk,
  type RowStream,
} from '../../contracts/rows.ts';
import { MAX_CELL_LENGTH, MAX_SIGNIFICANT_DIGITS, ROWS_PER_SHEET } from '../export/excel-limits.ts';
import { numberShape } from '../export/numbers.ts';
import { isNumberCell } from '../export/xlsx/number-style.ts';
import { asBuffer, cellEnd, isNullCell, LF } from './lines.ts';

/** Looks at rows as they pass, for what a workbook will not show as the database gave it. */
export interface WorkbookWatch {
  add(chunk: RowChunk): void;
  warnings(rowCount: number): string[];
}

export function watchForWorkbook(columns: readonly ResultColumn[]): WorkbookWatch {
  const tests = columns.map(textNumberTest);
  const longTexts = columns.map(() => 0);
  const textNumbers = columns.map(() => 0);
  return {
    add({ bytes, hasPlainNumbers }) {
      countLongTexts(asBuffer(bytes), longTexts);
      if (!hasPlainNumbers) countTextNumbers(asBuffer(bytes), tests, textNumbers);
    },
    warnings: (rowCount) => [
      ...columns.flatMap(({ name, holdsNumbers }, column) => [
        ...columnWarning(name, longTexts[column], tooLong()),
        ...columnWarning(name, textNumbers[column], holdsNumbers ? AMONG_TEXT : KEPT_AS_TEXT),
      ]),
      ...sheetsWarning(rowCount),
    ],
  };
}

export async function workbookWarnings({ columns, chunks }: RowStream): Promise<string[]> {
  const watch = watchForWorkbook(columns);
  let rowCount = 0;
  for await (const chunk of chunks) {
    watch.add(chunk);
    rowCount += chunk.rows;
  }
  return watch.warnings(rowCount);
}

/** Adds to each column's count of texts that Excel cannot hold. Only long rows are looked into. */
function countLongTexts(rows: Buffer, counts: number[]): void {
  let start = 0;
  while (rows.length - start > MAX_CELL_LENGTH) {
    const lastNearEnd = rows.lastIndexOf(LF, start + MAX_CELL_LENGTH);
    if (lastNearEnd >= start) {
      start = lastNearEnd + 1;
      continue;
    }
    const end = rows.indexOf(LF, start) + 1;
    decodeRows(rows.subarray(start, end))[0]?.forEach((cell, column) => {
      if (cell && cell.length > MAX_CELL_LENGTH) counts[column] = (counts[column] ?? 0) + 1;
    });
    start = end;
  }
}

type CellTest = (rows: Buffer, start: number, end: number) => boolean;

/** Finds the text cells that a reader of this column would expect SUM to count. */
function textNumberTest({ type, holdsNumbers }: ResultColumn): CellTest | undefined {
  if (holdsNumbers) return (rows, start, end) => numberShape(rows, start, end) !== undefined;
  if (type !== 'integer' && type !== 'decimal') return undefined;
  return (rows, start, end) => !isNumberCell(rows, start, end) && !isNullCell(rows, start, end);
}

/** Adds to each column's count of values that its test finds. */
function countTextNumbers(rows: Buffer, tests: (CellTest | undefined)[], counts: number[]): void {
  const lastTested = tests.findLastIndex((test) => test !== undefined);
  if (lastTested === -1) return;
  let column = 0;
  for (let start = 0, end; start < rows.length; start = end + 1) {
    end = column > lastTested ? rows.indexOf(LF, start) : cellEnd(rows, start);
    if (tests[column]?.(rows, start, end)) counts[column] = (counts[column] ?? 0) + 1;
    column = rows[end] === LF ? 0 : column + 1;
  }
}

/** What is wrong with some of a column's values. Each completes "has 3 values". */
const tooLong = (): string =>
  `longer than ${figure(MAX_CELL_LENGTH)} characters. ` +
  'The Excel file cuts text at that length; the CSV file has all of it.';
const KEPT_AS_TEXT =
  `that Excel cannot hold as a number, such as one of over ${MAX_SIGNIFICANT_DIGITS} digits. ` +
  'The Excel file keeps such a value as text, which SUM leaves out.';
const AMONG_TEXT =
  'in the form of a number, but is a text column because it mixes numbers and text. ' +
  'The Excel file keeps all of it as text, which SUM leaves out.';

function columnWarning(column: string, count: number | undefined, fault: string): string[] {
  return count ? [`Column "${column}" has ${counted(count, 'value')} ${fault}`] : [];
}

function sheetsWarning(rowCount: number): string[] {
  if (rowCount <= ROWS_PER_SHEET) return [];
  return [
    `An Excel sheet holds ${figure(ROWS_PER_SHEET)} rows below its header, so the Excel file ` +
      `spreads these ${figure(rowCount)} rows over ${Math.ceil(rowCount / ROWS_PER_SHEET)} sheets.`,
  ];
}

function figure(count: number): string {
  return count.toLocaleString('en-US');
}
