/** A number as its digits, so that arithmetic on it is exact. */
export interface Decimal {
  negative: boolean;
  /** No leading zeros, so it is empty below 1. */
  whole: string;
  /** No trailing zeros. */
  fraction: string;
}

const DECIMAL = /^([+-]?)(\d*)(?:\.(\d*))?(?:[eE]([+-]?\d{1,3}))?$/;

function withoutTrailingZeros(digits: string): string {
  let end = digits.length;
  while (digits[end - 1] === '0') end--;
  return digits.slice(0, end);
}

/** `digits`, with the mark after the first `point` of them. */
function place(negative: boolean, digits: string, point: number): Decimal {
  const padded = point < 0 ? '0'.repeat(-point) + digits : digits.padEnd(point, '0');
  const whole = padded.slice(0, Math.max(point, 0)).replace(/^0+/, '');
  const fraction = withoutTrailingZeros(padded.slice(Math.max(point, 0)));
  return { negative: negative && (whole !== '' || fraction !== ''), whole, fraction };
}

/** Reads a number with `.` as its mark and no grouping. */
export function parseDecimal(text: string): Decimal | undefined {
  const [, sign, whole = '', fraction = '', exponent = '0'] = DECIMAL.exec(text) ?? [];
  if (whole === '' && fraction === '') return undefined;
  return place(sign === '-', whole + fraction, whole.length + Number(exponent));
}

export function decimalText({ negative, whole, fraction }: Decimal, scale = 0): string {
  const decimals = fraction.padEnd(scale, '0');
  return `${negative ? '-' : ''}${whole || '0'}${decimals ? '.' : ''}${decimals}`;
}

export function significantDigits({ whole, fraction }: Decimal): number {
  return withoutTrailingZeros((whole + fraction).replace(/^0+/, '')).length;
}

/** Halves go away from zero, as in a spreadsheet. */
export function roundTo(value: Decimal, scale: number): Decimal {
  if (value.fraction.length <= scale) return value;
  const carry = value.fraction.charAt(scale) >= '5' ? 1n : 0n;
  const digits = String(BigInt(`0${value.whole}${value.fraction.slice(0, scale)}`) + carry);
  return place(value.negative, digits, digits.length - scale);
}

/** The number of decimals that leaves `count` significant digits. */
export function scaleForDigits({ whole, fraction }: Decimal, count: number): number {
  return whole === '' ? fraction.search(/[1-9]/) + count : count - whole.length;
}

export function compareDecimals(a: Decimal, b: Decimal): number {
  const scale = Math.max(a.fraction.length, b.fraction.length);
  const scaled = ({ negative, whole, fraction }: Decimal): bigint =>
    BigInt(`${negative ? '-' : ''}0${whole}${fraction.padEnd(scale, '0')}`);
  return Math.sign(Number(scaled(a) - scaled(b)));
}
