import type { Detected } from '../../contracts/upload-rules.ts';

/** A workbook's number, which no decimal mark or thousands mark applies to. */
export interface NumberCell {
  kind: 'number';
  /** As the file stores it: `.` is the mark, and it may have an exponent. */
  digits: string;
  percent: boolean;
  /** Its format shows decimals or a currency, so that a whole value is so only by chance. */
  amount: boolean;
  /** What the user sees, when the format spells a code, as `00000` shows 501 as 00501. */
  shown: string | undefined;
  /** That format. */
  codeFormat: string | undefined;
}

/** A cell with no usable value. `reason` completes a sentence that starts with `text`. */
export interface FaultCell {
  kind: 'fault';
  text: string;
  reason: string;
}

/** A cell that a merged range covers. `above` is the range's value, in its first column only. */
export interface MergedCell {
  kind: 'merged';
  above: RawCell;
}

/** Date cells arrive as ISO text, and boolean cells as `TRUE` or `FALSE`. */
export type RawCell = string | NumberCell | FaultCell | MergedCell | undefined;

/** A row that holds at least one value. `number` is the one a spreadsheet shows beside it. */
export interface GridRow {
  number: number;
  cells: RawCell[];
  hidden?: boolean;
  /** Why its cells cannot be trusted. */
  fault?: string;
  /** A text file ends in this row, with no line end. */
  unfinished?: boolean;
  /** The columns of a text file's unquoted values that hold a quote with no partner. */
  loneQuotes?: number[];
}

/** Counts bytes that are about to be read into memory, and throws once they pass a limit. */
export type CountBytes = (bytes: number) => void;

/** One way to see a file as rows: a workbook's sheet, or a text file under one separator. */
export interface Grid {
  sheet?: string;
  hidden?: boolean;
  separator?: string;
  /** The first rows, for finding the header. It overlooks damage further down. */
  head(count: number, countBytes: CountBytes): GridRow[];
  /** Stops after `most` rows. A workbook calls `countBytes` for its cells; in a text file none repeats. */
  rows(most: number, countBytes: CountBytes): GridRow[];
}

export interface Source {
  format: Detected['format'];
  encoding?: string;
  date1904?: boolean;
  warnings: string[];
  grids: Grid[];
}

/** A spreadsheet keeps this many digits of a number. */
export const SPREADSHEET_DIGITS = 15;

function withoutNoise(digits: string): string {
  return digits.includes('.')
    ? String(Number(Number(digits).toPrecision(SPREADSHEET_DIGITS)))
    : digits;
}

export function textOf(cell: RawCell): string {
  if (cell === undefined) return '';
  if (typeof cell === 'string') return cell;
  if (cell.kind === 'number') return cell.shown ?? withoutNoise(cell.digits);
  return cell.kind === 'merged' ? textOf(cell.above) : cell.text;
}

export function isBlank(cell: RawCell): boolean {
  return cell === undefined || (typeof cell === 'string' && cell.trim() === '');
}

export function holdsValue(cell: RawCell): boolean {
  return typeof cell === 'object' ? cell.kind !== 'merged' : !isBlank(cell);
}

export function valuesOf(row: GridRow): RawCell[] {
  return row.cells.filter(holdsValue);
}
