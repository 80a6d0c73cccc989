import { type CellObject, read, set_cptable, type WorkBook, type WorkSheet } from '@e965/xlsx';
import * as codePages from '@e965/xlsx/dist/cpexcel.full.mjs';
import { messageOf } from '../../contracts/errors.ts';
import { MAX_SHOWN_VALUE_LENGTH } from '../../contracts/limits.ts';
import { shorten } from '../../contracts/shorten.ts';
import { sizeOf } from './budget.ts';
import {
  type CountBytes,
  type Grid,
  type GridRow,
  holdsValue,
  type RawCell,
  type Source,
} from './grid.ts';
import { markMerges } from './merges.ts';
import { checkSheetCount, passwordProtected, unreadable } from './refusals.ts';
import { errorCell, type NumberReader, numberReader } from './workbook-cells.ts';

// Workbooks from before Excel 97 hold their text in a code page.
set_cptable(codePages);

type ReaderFor = (format: string) => NumberReader;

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
    const cause = shorten(messageOf(error), MAX_SHOWN_VALUE_LENGTH);
    throw unreadable(`The file is damaged, or is not a spreadsheet (${cause}).`);
  }
}

function rawCell(cell: CellObject, readerFor: ReaderFor): RawCell {
  if (cell.t === 'e') return errorCell(ERRORS[Number(cell.v)] ?? '#VALUE!');
  if (cell.v === undefined || cell.t === 'z') return undefined;
  if (cell.t === 'b') return cell.v ? 'TRUE' : 'FALSE';
  if (cell.t === 'n') return readerFor(String(cell.z ?? 'General'))(String(cell.v));
  return cell.v instanceof Date ? cell.v.toJSON()?.replace('Z', '') : String(cell.v);
}

/** Gives the reader of a format, and makes it only once. */
function numberReaders(date1904: boolean): ReaderFor {
  const readers = new Map<string, NumberReader>();
  return (format) => {
    const reader = readers.get(format) ?? numberReader(format, date1904);
    readers.set(format, reader);
    return reader;
  };
}

function rowsOf(
  sheet: WorkSheet | undefined,
  readerFor: ReaderFor,
  most: number,
  countBytes: CountBytes,
): GridRow[] {
  const data = (sheet?.['!data'] ?? []) as CellObject[][];
  const rows: GridRow[] = [];
  // Rows and cells are sparse. A file can declare a gap of any size, and each is walked through.
  countBytes(data.length);
  data.forEach((row, index) => {
    if (rows.length >= most) return;
    countBytes(row.length);
    const cells = row.map((given) => {
      const cell = rawCell(given, readerFor);
      countBytes(sizeOf(cell));
      return cell;
    });
    if (cells.some(holdsValue)) rows.push({ number: index + 1, cells });
  });
  return markMerges(rows, sheet?.['!merges'] ?? [], countBytes);
}

/** Reads the formats that SheetJS serves: .xls, and what other programs pass off as it. */
export function readOtherWorkbook(content: Buffer | string, format: Source['format']): Source {
  const book = parse(content);
  const date1904 = Boolean(book.Workbook?.WBProps?.date1904);
  checkSheetCount(book.SheetNames.length);
  const readerFor = numberReaders(date1904);
  const grids = book.SheetNames.map((name, index): Grid => {
    const rows = (most: number, countBytes: CountBytes): GridRow[] =>
      rowsOf(book.Sheets[name], readerFor, most, countBytes);
    return {
      sheet: name,
      hidden: Boolean(book.Workbook?.Sheets?.[index]?.Hidden),
      head: rows,
      rows,
    };
  });
  return { format, date1904, warnings: [], grids };
}
