import { SPREADSHEET_DIGITS } from '../read/grid.ts';
import { type Decimal, parseDecimal, roundTo, scaleForDigits } from './decimals.ts';
import type { Problem } from './reading.ts';

const SHORTENED = /^-?\d(?:[.,](\d+))?E\+(1[1-9]|2\d)$/;

export const LOST_DIGITS =
  'has lost digits, as long numbers do in a spreadsheet. Format the column as text and enter it again';

/** Excel shows 123456789012 as 1.23457E+11, and saves to CSV what it shows. */
export function isShortened(text: string): boolean {
  const [, decimals = '', exponent] = SHORTENED.exec(text) ?? [];
  return exponent !== undefined && decimals.length < Number(exponent);
}

/** Whether a long whole number was written digit by digit, and never went through a float. */
function isVerbatim(digits: string): boolean {
  if (!/^-?\d{1,40}[1-9]$/.test(digits)) return false;
  const float = Number(digits);
  if (Number.isSafeInteger(float)) return true;
  return (
    ![BigInt(float), float].map(String).includes(digits) && !float.toPrecision(17).includes(digits)
  );
}

/** A workbook's number as the user sees it: 15 digits, without the float's noise. */
export function workbookDecimal(digits: string, approximate: boolean): Decimal | Problem {
  const value = parseDecimal(digits);
  if (!value) return { reason: 'is not a number' };
  if (value.whole.length <= SPREADSHEET_DIGITS) {
    return roundTo(value, scaleForDigits(value, SPREADSHEET_DIGITS));
  }
  if (approximate || isVerbatim(digits)) return value;
  // The value is reported in this form so that it is refused again if it is uploaded uncorrected.
  const shortened = Number(digits)
    .toExponential(SPREADSHEET_DIGITS - 1)
    .toUpperCase();
  return { reason: LOST_DIGITS, understood: shortened };
}
