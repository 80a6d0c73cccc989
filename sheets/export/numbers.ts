export const MINUS = 0x2d;
const PLUS = 0x2b;
const POINT = 0x2e;
export const ZERO = 0x30;

/** Where a number's parts end. An absent part ends where the one before it does. */
export interface NumberShape {
  wholeStart: number;
  wholeEnd: number;
  fractionEnd: number;
}

export function digitsEnd(bytes: Uint8Array, start: number): number {
  let at = start;
  while ((bytes[at] ?? 0) >= ZERO && (bytes[at] ?? 0) <= ZERO + 9) at++;
  return at;
}

/** The shape of a cell such as `-12.50` or `1e+20`; nothing if the cell holds anything else. */
export function numberShape(
  bytes: Uint8Array,
  start: number,
  end: number,
): NumberShape | undefined {
  const wholeStart = bytes[start] === MINUS ? start + 1 : start;
  const wholeEnd = digitsEnd(bytes, wholeStart);
  if (wholeEnd === wholeStart) return undefined;
  const fractionEnd = bytes[wholeEnd] === POINT ? digitsEnd(bytes, wholeEnd + 1) : wholeEnd;
  if (fractionEnd === wholeEnd + 1) return undefined;
  if (fractionEnd !== end && !isExponent(bytes, fractionEnd, end)) return undefined;
  return { wholeStart, wholeEnd, fractionEnd };
}

function isExponent(bytes: Uint8Array, start: number, end: number): boolean {
  if (bytes[start] !== 0x65 && bytes[start] !== 0x45) return false;
  const signed = bytes[start + 1] === MINUS || bytes[start + 1] === PLUS;
  const first = start + (signed ? 2 : 1);
  return first < end && digitsEnd(bytes, first) === end;
}
