import type { TableColumn } from '../../contracts/tables.ts';
import type { NumberCell } from '../read/grid.ts';
import { quoted } from '../read/refusals.ts';
import { decimalText } from './decimals.ts';
import { isShortened, LOST_DIGITS, workbookDecimal } from './lost-digits.ts';
import { type Outcome, type Reading, warnOnce } from './reading.ts';

const ERROR_TEXT = /^#(?:N\/A|(?:NULL|DIV\/0|VALUE|REF|NUM|SPILL|CALC)!|NAME\?)$/;
/** The apostrophe that exports put before text that a spreadsheet would run as a formula. */
const FORMULA_GUARD = /^'[=+\-@\t\r]/;
const NOT_STORABLE = /[\0\p{Cs}]/u;
const NEEDS_A_LOOK = /^[#'\s]|^-?\d[.,E]|[\0\ud800-\udfff]|\s$/;

/** Databases count characters, and an emoji is two of a string's units. */
export function isLongerThan(text: string, most: number): boolean {
  return text.length > most && (text.length > most * 2 || [...text].length > most);
}

function numberAsText(cell: NumberCell): Outcome {
  const value = workbookDecimal(cell.digits, false);
  if ('reason' in value) return value;
  if (!cell.percent) return cell.shown ?? decimalText(value);
  const hundredths = workbookDecimal(`${decimalText(value)}e2`, true);
  return 'reason' in hundredths ? hundredths : `${decimalText(hundredths)}%`;
}

function checkedText(text: string, reading: Reading): Outcome {
  if (!NEEDS_A_LOOK.test(text)) return text;
  if (NOT_STORABLE.test(text)) return { reason: 'holds a NUL or half a character' };
  if (ERROR_TEXT.test(text)) return { reason: 'is a spreadsheet error' };
  if (isShortened(text)) return { reason: LOST_DIGITS };
  if (text !== text.trim()) {
    warnOnce(
      reading,
      'spaces',
      () => `Spaces around text are stored with it, as in ${quoted(text)}.`,
    );
  }
  if (!reading.fromCsv || !FORMULA_GUARD.test(text)) return text;
  warnOnce(reading, 'guard', () => {
    return `The apostrophe that keeps text such as ${quoted(text)} from being a formula is not stored.`;
  });
  return text.slice(1);
}

function withoutPadding(text: string): string {
  let end = text.length;
  while (text[end - 1] === ' ') end--;
  return text.slice(0, end);
}

export function textConverter(
  { maxLength, form }: TableColumn,
  reading: Reading,
): (cell: string | NumberCell) => Outcome {
  return (given) => {
    const cell = form === 'padded' && typeof given === 'string' ? withoutPadding(given) : given;
    const text = typeof cell === 'string' ? checkedText(cell, reading) : numberAsText(cell);
    if (typeof text !== 'string' || maxLength === undefined) return text;
    if (!isLongerThan(text, maxLength)) return text;
    return { reason: `is longer than ${maxLength} characters`, understood: text };
  };
}
