import type { DataType } from '../../contracts/upload-rules.ts';
import { holdsValue, type RawCell, SPREADSHEET_DIGITS, textOf } from '../read/grid.ts';
import { convertBoolean } from './booleans.ts';
import { parseDateText } from './date-text.ts';
import { isShortened } from './lost-digits.ts';
import { parseNumberText } from './number-text.ts';
import { EMAIL } from './rules.ts';

/** How many of a column's first values say what it mostly holds. */
const JUDGED_VALUES = 200;
const FIGURES = new Set<DataType | undefined>(['integer', 'decimal', 'date', 'datetime']);
/**
 * Cents, a fraction below one, or a unit. These show that a value with a plus is an amount and not
 * a telephone number.
 */
const SIGNED_AMOUNT = /^\+ ?(?:0(?:[.,]\d+)?|[^.]*\.\d\d?|[^,]*,\d+|.*[\p{L}\p{Sc}%].*)$/u;

/** Leading zeros or more digits than an amount has: a code, whose text must be kept. */
function isCode(text: string): boolean {
  return (
    /^(?:\+?0\d|[A-Z]+\d|\d+E\d)/.test(text) ||
    text.replace(/[.,].*|\D/g, '').length > SPREADSHEET_DIGITS
  );
}

/** Without the apostrophe that keeps a spreadsheet from reading the value. */
function bare(cell: RawCell): string {
  return textOf(cell)
    .trim()
    .replace(/^'(?=[-+\d])/, '');
}

function typeOfText(text: string): DataType {
  if (/^[01]$/.test(text)) return 'integer';
  if (/^\D/.test(text) && typeof convertBoolean(text) === 'string') return 'boolean';
  const date = /^\d+$/.test(text) ? undefined : parseDateText(text);
  if (date) return date.time === undefined ? 'date' : 'datetime';
  if (isCode(text) || isShortened(text)) return 'text';
  if (parseNumberText(text)) return /^[-+]?\d+$/.test(text) ? 'integer' : 'decimal';
  return EMAIL.test(text) ? 'email' : 'text';
}

function typeOf(cell: RawCell): DataType | undefined {
  if (typeof cell === 'string') return cell.trim() === '' ? undefined : typeOfText(bare(cell));
  if (cell?.kind !== 'number') return undefined;
  const value = Number(cell.digits);
  if (Math.abs(value) >= 10 ** SPREADSHEET_DIGITS) return 'text';
  if (cell.shown !== undefined && !/^(?:0|[1-9]\d*)(?:\.\d+)?$/.test(cell.shown)) return 'text';
  return Number.isInteger(value) && !cell.percent && !cell.amount ? 'integer' : 'decimal';
}

/** +49 301 234 is an amount only in a column that has a minus, or a plus before a sure amount. */
function mayBeTelephones(numbers: RawCell[]): boolean {
  const texts = numbers.map(bare);
  return (
    texts.some((text) => text.startsWith('+')) &&
    !texts.some((text) => /^[-−]/.test(text) || SIGNED_AMOUNT.test(text))
  );
}

/** The narrowest type that keeps every one of a column's values. */
export function inferType(cells: RawCell[]): DataType {
  const distinct = [...new Set(cells)];
  const types = new Set<DataType>();
  for (const cell of distinct) {
    const type = typeOf(cell);
    if (type === 'text') return type;
    if (type) types.add(type);
  }
  if (types.has('decimal')) types.delete('integer');
  if (types.has('datetime')) types.delete('date');
  const [only] = types;
  if (!only || types.size > 1) return 'text';
  return (only === 'integer' || only === 'decimal') && mayBeTelephones(distinct) ? 'text' : only;
}

/**
 * The index of the first word or mistyped value in a column that is mostly amounts or dates, or -1.
 * Columns of whole numbers are left out, because "12a" among them may be a house number.
 */
export function strayText(cells: RawCell[]): number {
  const isStray = (cell: RawCell): boolean => holdsValue(cell) && !FIGURES.has(typeOf(cell));
  const first = cells.filter(holdsValue).slice(0, JUDGED_VALUES);
  const figures = first.filter((cell) => !isStray(cell));
  const type = inferType(figures);
  // Whole numbers do not count: among them, "12a" is one more house number.
  if (figures.length * 2 <= first.length || type === 'integer' || type === 'text') return -1;
  return cells.findIndex((cell) => typeOf(cell) !== undefined && isStray(cell));
}
