import { type CellObject, read, set_cptable, type WorkBook, type WorkSheet } from '@e965/xlsx';
import * as codePages from '@e965/xlsx/dist/cpexcel.full.mjs';
import { messageOf } from '../../contracts/errors.ts';
import { type Grid, type GridRow, holdsValue, type RawCell, type Source } from './grid.ts';
import { markMerges } from './merges.ts';
import { passwordProtected, unreadable } from './refusals.ts';
import { errorCell, type NumberReader, numberReader } from './workbook-cells.ts';

// Workbooks from before Excel 97 hold their text in a code page.
set_cptable(codePages);

const ERRORS: Record<number, string> = {
  0: '#NULL!',
  7: '#DIV/0!',
  23: '#REF!',
  29: '#NAME?',
  36: '#NUM!',
  42: '#N/A',
};

function parse(content: Buffer | string): WorkBook {
  try {
    return read(content, {
      type: typeof content === 'string' ? 'string' : 'buffer',
      dense: true,
      nodim: true,
      // Text in a web page's table stays text, to be read like a CSV file's.
      raw: true,
      UTC: true,
      cellNF: true,
      cellText: false,
      cellHTML: false,
      cellFormula: false,
    });
  } catch (error) {
    if (/password|encrypt/i.test(messageOf(error))) throw passwordProtected();
    throw unreadable(`The file is damaged, or is not a spreadsheet (${messageOf(error)}).`);
  }
}

function rawCell(cell: CellObject, readerFor: (format: string) => NumberReader): RawCell {
  if (cell.t === 'e') return errorCell(ERRORS[Number(cell.v)] ?? '#VALUE!');
  if (cell.v === undefined || cell.t === 'z') return undefined;
  if (cell.t === 'b') return cell.v ? 'TRUE' : 'FALSE';
  if (cell.t === 'n') return readerFor(String(cell.z ?? 'General'))(String(cell.v));
  return cell.v instanceof Date ? cell.v.toJSON()?.replace('Z', '') : String(cell.v);
}

function rowsOf(sheet: WorkSheet | undefined, date1904: boolean, most: number): GridRow[] {
  const readers = new Map<string, NumberReader>();
  const readerFor = (format: string): NumberReader => {
    const reader = readers.get(format) ?? numberReader(format, date1904);
    readers.set(format, reader);
    return reader;
  };
  const rows: GridRow[] = [];
  // The rows are sparse, and forEach passes over the gaps.
  (sheet?.['!data'] as CellObject[][] | undefined)?.forEach((row, index) => {
    if (rows.length >= most) return;
    const cells = row.map((cell) => rawCell(cell, readerFor));
    if (cells.some(holdsValue)) rows.push({ number: index + 1, cells });
  });
  return markMerges(rows, sheet?.['!merges'] ?? []);
}

/** Reads the formats that SheetJS serves: .xls, and what other programs pass off as it. */
export function readOtherWorkbook(content: Buffer | string, format: Source['format']): Source {
  const book = parse(content);
  const date1904 = Boolean(book.Workbook?.WBProps?.date1904);
  const grids = book.SheetNames.map((name, index): Grid => {
    const rows = (most: number): GridRow[] => rowsOf(book.Sheets[name], date1904, most);
    return {
      sheet: name,
      hidden: Boolean(book.Workbook?.Sheets?.[index]?.Hidden),
      head: rows,
      rows,
    };
  });
  return { format, date1904, warnings: [], grids };
}
