import type { TableColumn } from '../../../contracts/tables.ts';
import { convertBoolean } from '../booleans.ts';
import { parseDateText } from '../date-text.ts';
import { dateConverter } from '../dates.ts';
import { parseDecimal, significantDigits } from '../decimals.ts';
import { holdsDates, holdsNumbers } from '../fields.ts';
import { numberConverter } from '../numbers.ts';
import type { FormConverter, Reading } from '../reading.ts';
import { isLongerThan } from '../texts.ts';

const ENDLESS = /^(?:[+-]?infinity|nan)$/i;

/**
 * Whether this is how a single-precision float is printed: no shorter text means the same float.
 */
function isPrintedSingle(text: string): boolean {
  const single = Math.fround(Number(text));
  const shortest = [6, 7, 8, 9]
    .map((digits) => Number(single.toPrecision(digits)))
    .find((candidate) => Math.fround(candidate) === single);
  const value = parseDecimal(text);
  return value !== undefined && significantDigits(value) <= 9 && shortest === Number(text);
}

function numberPart(part: TableColumn, reading: Reading): FormConverter {
  const convert = numberConverter(part, reading);
  const mayBeEndless = part.type === 'decimal' && part.currency === undefined;
  return (written) => {
    const text = written.trim();
    if (mayBeEndless && ENDLESS.test(text)) return text;
    if (part.floatBits === 32 && isPrintedSingle(text)) return text;
    const hasLastComma = text.lastIndexOf(',') > text.lastIndexOf('.');
    return hasLastComma ? { reason: 'is not a number such as 1200.5' } : convert(text);
  };
}

function datePart(part: TableColumn, reading: Reading): FormConverter {
  const convert = dateConverter(part, reading);
  return (text) => {
    if (ENDLESS.test(text.trim())) return text.trim();
    const { DMY, MDY } = parseDateText(text)?.readings ?? {};
    return DMY && DMY === MDY ? convert(text) : { reason: 'is not a date such as 2025-03-04' };
  };
}

/**
 * Converts a value inside an array, a range or a record. Such values are not used to detect the
 * file's decimal mark and day order, so a value that depends on either is refused.
 */
export function partConverter(
  part: TableColumn,
  reading: Reading,
  formConverter: (column: TableColumn, reading: Reading) => FormConverter,
): FormConverter {
  if (part.type === 'boolean') return convertBoolean;
  if (holdsDates(part)) return datePart(part, reading);
  if (holdsNumbers(part)) {
    const own: Reading = { ...reading, decimalMark: '.' };
    const convert = numberPart(part, own);
    return (text) => {
      own.rounded = 0;
      const value = convert(text);
      reading.rounded += own.rounded;
      return value;
    };
  }
  const { maxLength = Infinity } = part;
  const convert = formConverter(part, reading);
  return (text) =>
    isLongerThan(text, maxLength)
      ? { reason: `is longer than ${maxLength} characters` }
      : convert(text);
}
