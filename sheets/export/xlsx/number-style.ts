import {
  MAX_DECIMALS_SHOWN,
  MAX_ROUNDED_WHOLE_DIGITS,
  MAX_SIGNIFICANT_DIGITS,
} from '../excel-limits.ts';
import { numberShape, ZERO, type NumberShape } from '../numbers.ts';
import { decimalsStyle, STYLE } from './styles.ts';

/** Excel's numbers reach from about 1e-307 to 1e308. */
const MAX_EXPONENT = 307;
const LONGEST_WRITTEN_OUT = 30;

/** A number's digits, counted from its first that is not a zero. */
interface Digits {
  significant: number;
  /** Zero for 0.1, and negative for 0.01. */
  beforePoint: number;
  /** How many the text has after the point, once its exponent is applied. */
  decimals: number;
}

/** Whether a cell of a numeric column becomes a number cell. Any other is written as text. */
export function isNumberCell(bytes: Buffer, start: number, end: number): boolean {
  const shape = unpaddedShape(bytes, start, end);
  if (!shape) return false;
  return isShort(shape, end) || fits(digitsOf(bytes, shape, end));
}

/**
 * The style that shows every digit that Excel keeps, with `scale` decimals if it keeps that many.
 * There is none for a cell that must be text.
 */
export function numberStyle(
  bytes: Buffer,
  start: number,
  end: number,
  scale: number,
): number | undefined {
  const shape = unpaddedShape(bytes, start, end);
  if (!shape) return undefined;
  if (isShort(shape, end)) return decimalsStyle(Math.max(end - shape.wholeEnd - 1, scale));

  const digits = digitsOf(bytes, shape, end);
  if (!fits(digits)) return undefined;
  const { significant, beforePoint, decimals } = digits;
  const kept = Math.min(significant, MAX_SIGNIFICANT_DIGITS) - beforePoint;
  if (beforePoint > LONGEST_WRITTEN_OUT || kept > MAX_DECIMALS_SHOWN) return STYLE.scientific;
  // More decimals than are kept would show zeros where the value has other digits.
  return decimalsStyle(significant > MAX_SIGNIFICANT_DIGITS ? kept : Math.max(decimals, scale));
}

/** `007` is a code, and no number. */
function unpaddedShape(bytes: Buffer, start: number, end: number): NumberShape | undefined {
  const shape = numberShape(bytes, start, end);
  const isPadded =
    shape && shape.wholeEnd - shape.wholeStart > 1 && bytes[shape.wholeStart] === ZERO;
  return isPadded ? undefined : shape;
}

/** Nearly every number is short, and needs no closer look. */
function isShort({ wholeStart, fractionEnd }: NumberShape, end: number): boolean {
  return fractionEnd === end && end - wholeStart <= MAX_SIGNIFICANT_DIGITS;
}

function fits({ significant, beforePoint }: Digits): boolean {
  if (Math.abs(beforePoint - 1) > MAX_EXPONENT) return false;
  return significant <= MAX_SIGNIFICANT_DIGITS || beforePoint <= MAX_ROUNDED_WHOLE_DIGITS;
}

/** Zeros that end an integer are significant: a long id is text whatever it ends in. */
function digitsOf(bytes: Buffer, shape: NumberShape, end: number): Digits {
  const { wholeStart, wholeEnd, fractionEnd } = shape;
  const exponent = fractionEnd < end ? Number(bytes.toString('latin1', fractionEnd + 1, end)) : 0;
  const decimals = Math.max(Math.max(fractionEnd - wholeEnd - 1, 0) - exponent, 0);
  const isZeroOrPoint = (at: number): boolean => bytes[at] === ZERO || at === wholeEnd;
  let first = wholeStart;
  while (first < fractionEnd && isZeroOrPoint(first)) first++;
  if (first === fractionEnd) return { significant: 0, beforePoint: 0, decimals };

  let last = fractionEnd - 1;
  while (wholeEnd < end && isZeroOrPoint(last)) last--;
  const spansPoint = first < wholeEnd && last > wholeEnd;
  return {
    significant: last - first + (spansPoint ? 0 : 1),
    beforePoint: wholeEnd - first + (first > wholeEnd ? 1 : 0) + exponent,
    decimals,
  };
}
