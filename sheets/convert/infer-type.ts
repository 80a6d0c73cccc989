import type { DataType } from '../../contracts/upload-rules.ts';
import { type RawCell, SPREADSHEET_DIGITS } from '../read/grid.ts';
import { convertBoolean } from './booleans.ts';
import { parseDateText } from './date-text.ts';
import { isShortened } from './lost-digits.ts';
import { parseNumberText } from './number-text.ts';
import { EMAIL } from './rules.ts';

/** Leading zeros, a plus sign or more digits than an amount has: a code, whose text must be kept. */
function isCode(text: string): boolean {
  return (
    /^(?:0\d|\+|[A-Z]+\d|\d+E\d)/.test(text) ||
    text.replace(/[.,].*|\D/g, '').length > SPREADSHEET_DIGITS
  );
}

function typeOfText(text: string): DataType {
  if (/^[01]$/.test(text)) return 'integer';
  if (/^\D/.test(text) && typeof convertBoolean(text) === 'string') return 'boolean';
  const date = /^\d+$/.test(text) ? undefined : parseDateText(text);
  if (date) return date.time === undefined ? 'date' : 'datetime';
  if (isCode(text) || isShortened(text)) return 'text';
  if (parseNumberText(text)) return /^-?\d+$/.test(text) ? 'integer' : 'decimal';
  return EMAIL.test(text) ? 'email' : 'text';
}

function typeOf(cell: RawCell): DataType | undefined {
  if (typeof cell === 'string') return cell.trim() === '' ? undefined : typeOfText(cell.trim());
  if (cell?.kind !== 'number') return undefined;
  const value = Number(cell.digits);
  if (Math.abs(value) >= 10 ** SPREADSHEET_DIGITS) return 'text';
  if (cell.shown !== undefined && !/^(?:0|[1-9]\d*)(?:\.\d+)?$/.test(cell.shown)) return 'text';
  return Number.isInteger(value) && !cell.percent && !cell.shown?.includes('.')
    ? 'integer'
    : 'decimal';
}

/** The narrowest type that keeps every one of a column's values. */
export function inferType(cells: RawCell[]): DataType {
  const types = new Set<DataType>();
  for (const cell of new Set(cells)) {
    const type = typeOf(cell);
    if (type === 'text') return type;
    if (type) types.add(type);
  }
  if (types.has('decimal')) types.delete('integer');
  if (types.has('datetime')) types.delete('date');
  const [only] = types;
  return only && types.size === 1 ? only : 'text';
}
