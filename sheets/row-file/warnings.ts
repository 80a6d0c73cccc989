import { decodeRows, type ResultColumn } from '../../contracts/rows.ts';
import { MAX_CELL_LENGTH, ROWS_PER_SHEET } from '../export/excel-limits.ts';
import { LF } from './lines.ts';

/** Adds to each column's count of texts that Excel cannot hold. Only long rows are looked into. */
export function countLongTexts(rows: Buffer, counts: number[]): void {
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

export function excelWarnings(
  columns: readonly ResultColumn[],
  rowCount: number,
  longTexts: readonly number[],
): string[] {
  const warnings = columns.flatMap(({ name }, column) => {
    const count = longTexts[column];
    return count ? [longTextWarning(name, count)] : [];
  });
  if (rowCount > ROWS_PER_SHEET) {
    warnings.push(
      `An Excel sheet holds ${figure(ROWS_PER_SHEET)} rows below its header, so the Excel file ` +
        `spreads these ${figure(rowCount)} rows over ${Math.ceil(rowCount / ROWS_PER_SHEET)} sheets.`,
    );
  }
  return warnings;
}

function longTextWarning(column: string, count: number): string {
  const values = count === 1 ? '1 value' : `${figure(count)} values`;
  return (
    `Column "${column}" has ${values} longer than ${figure(MAX_CELL_LENGTH)} characters. ` +
    'The Excel file cuts text at that length; the CSV file has all of it.'
  );
}

function figure(count: number): string {
  return count.toLocaleString('en-US');
}
