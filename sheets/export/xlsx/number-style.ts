import { MAX_DECIMALS_SHOWN, MAX_SIGNIFICANT_DIGITS } from '../excel-limits.ts';
import { numberShape, ZERO, type NumberShape } from '../numbers.ts';
import { decimalsStyle, STYLE } from './styles.ts';

/** Excel's numbers reach from about 1e-307 to 1e308. */
const MAX_EXPONENT = 307;
const LONGEST_WRITTEN_OUT = 30;

/**
 * The style that shows every digit of a number, with at least `scale` decimals. There is none for
 * a cell that must be text: it is no number, or Excel would change it.
 */
export function numberStyle(
  bytes: Buffer,
  start: number,
  end: number,
  scale: number,
): number | undefined {
  const shape = numberShape(bytes, start, end);
  if (!shape) return undefined;
  const { wholeStart, wholeEnd, fractionEnd } = shape;
  const wholeDigits = wholeEnd - wholeStart;
  if (wholeDigits > 1 && bytes[wholeStart] === ZERO) return undefined;
  const decimals = Math.max(fractionEnd - wholeEnd - 1, 0);
  if (fractionEnd === end && wholeDigits + decimals <= MAX_SIGNIFICANT_DIGITS) {
    return decimalsStyle(Math.max(decimals, scale));
  }
  return unusualNumberStyle(bytes, shape, end, scale);
}

/** Zeros that end a whole number count as digits: a long id is text whatever it ends in. */
function unusualNumberStyle(
  bytes: Buffer,
  { wholeStart, wholeEnd, fractionEnd }: NumberShape,
  end: number,
  scale: number,
): number | undefined {
  const fraction = bytes.toString('latin1', wholeEnd + 1, fractionEnd);
  const exponent = Number(bytes.toString('latin1', fractionEnd + 1, end));
  let decimals = fraction.length;
  while (fraction[decimals - 1] === '0') decimals--;
  const whole = bytes.toString('latin1', wholeStart, wholeEnd);
  const significant = (whole + fraction.slice(0, decimals)).replace(/^0+/, '').length;
  if (significant > MAX_SIGNIFICANT_DIGITS) return undefined;

  const digitsBeforePoint = significant - decimals + exponent;
  if (Math.abs(digitsBeforePoint - 1) > MAX_EXPONENT) return undefined;
  if (digitsBeforePoint > LONGEST_WRITTEN_OUT || decimals - exponent > MAX_DECIMALS_SHOWN) {
    return STYLE.scientific;
  }
  return decimalsStyle(Math.max(fraction.length - exponent, scale));
}
