/** Compares what other people's libraries read from an export with what was put in. */
import * as XLSX from '@e965/xlsx';
import ExcelJS from 'exceljs';
import Papa from 'papaparse';
import { expect } from 'vitest';
import type { Value } from './values.ts';

type Cells = Value['cell'][][];

export function expectCsv(bytes: Buffer, table: Value[][], note: string): void {
  expect(bytes.toString('latin1'), note).toMatch(/^\xef\xbb\xbf.*\r\n$/s);
  const content = bytes.toString().slice(0, -2);
  const { data, errors } = Papa.parse(content, { delimiter: ',', newline: '\r\n' });
  expect({ data, errors }, note).toEqual({
    data: table.map((row) => row.map(({ csv }) => csv)),
    errors: [],
  });
  // Most readers skip a blank line, and would lose its row.
  expect(content.replace(/"[^"]*"/g, 'quoted').split('\r\n'), note).not.toContain('');
}

/** A time's serial, and a decimal with more digits than a float, can differ in the last bit. */
function cellOf({ csv, cell }: Value) {
  if (typeof cell !== 'number') return cell;
  const isExact = !csv.includes(':') && csv.replace(/e.*|\D/g, '').replace(/^0+/, '').length <= 17;
  const isNear = (read: unknown) =>
    typeof read === 'number' && Math.abs(read - cell) <= Math.abs(cell) * 2 * Number.EPSILON;
  return isExact ? cell : expect.toSatisfy(isNear, `near ${cell}`);
}

function readWithSheetJs(bytes: Buffer): Cells {
  const [sheet] = Object.values(XLSX.read(bytes).Sheets);
  return XLSX.utils.sheet_to_json(sheet, { header: 1, defval: null, blankrows: true });
}

/** exceljs leaves the `_x0001_` escapes of an inline string to its caller. */
function unescaped(text: string): string {
  return text.replace(/_x([\da-f]{4})_/gi, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
}

/** SheetJS gives every cell's own value. exceljs refuses ill-formed XML, and keeps a CR before LF. */
export async function expectWorkbook(bytes: Buffer, table: Value[][], note: string): Promise<void> {
  const withoutCr = (cell: unknown) =>
    typeof cell === 'string' ? cell.replace(/\r+\n/g, '\n') : cell;
  const read = readWithSheetJs(bytes);
  expect(read.length, note).toBeLessThanOrEqual(table.length);
  // It leaves out the last rows if they are all NULL.
  const padded = table.map((row, at) => read[at] ?? row.map(() => null));
  expect(
    padded.map((row) => row.map(withoutCr)),
    note,
  ).toEqual(table.map((row) => row.map(cellOf).map(withoutCr)));

  const [sheet] = (await new ExcelJS.Workbook().xlsx.load(bytes as any)).worksheets;
  const strings = table.map((row, r) =>
    row.map((_, c) => {
      const { value } = sheet.getCell(r + 1, c + 1);
      return typeof value === 'string' ? unescaped(value) : '';
    }),
  );
  expect(strings, note).toEqual(
    table.map((row) => row.map(({ cell }) => (typeof cell === 'string' ? cell : ''))),
  );
}
