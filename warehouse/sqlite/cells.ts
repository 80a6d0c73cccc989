import type { Cell } from '../../contracts/rows.ts';
import { trimFraction, wallTimeShifter } from '../wall-time.ts';
import { FLOAT_DIGITS, isFloatType, readDeclaredType } from './types.ts';

/** A value as better-sqlite3 gives it with safe integers on. */
export type Stored = string | number | bigint | Buffer | null;

const DATETIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d(?:\.\d+)?)?(Z|[+-]\d\d:\d\d)?)?$/;

/** Gives the function that writes a column's values in the canonical text of its declared type. */
export function cellWriter(declared: string, timeZone: string): (value: Stored) => Cell {
  const { type, scale } = readDeclaredType(declared) ?? {};
  if (type === 'datetime') {
    const shift = wallTimeShifter(timeZone, timeZone);
    return (value) => (typeof value === 'string' ? datetime(value, shift) : plainCell(value));
  }
  if (isFloatType(declared)) {
    return (value) => (typeof value === 'number' ? String(value) : plainCell(value));
  }
  if (scale) {
    return (value) => {
      if (typeof value === 'bigint') return withScale(String(value), scale);
      return typeof value === 'number' ? withScale(floatText(value), scale) : plainCell(value);
    };
  }
  return plainCell;
}

function plainCell(value: Stored): Cell {
  if (value === null || typeof value === 'string') return value;
  if (typeof value === 'bigint') return String(value);
  return typeof value === 'number' ? floatText(value) : `\\x${value.toString('hex')}`;
}

/** Digits beyond the fifteenth are noise from binary arithmetic: 0.1 + 0.2 is 0.3. */
function floatText(value: number): string {
  const text = String(value);
  if (text.includes('e-')) {
    const [digits = '', exponent] = Math.abs(value)
      .toExponential(FLOAT_DIGITS - 1)
      .split('e-');
    const fraction = '0'.repeat(Number(exponent) - 1) + digits.replace(/\.|0+$/g, '');
    return `${value < 0 ? '-' : ''}0.${fraction}`;
  }
  if (text.length <= FLOAT_DIGITS || Number.isInteger(value)) return text;
  return String(Number(value.toPrecision(FLOAT_DIGITS)));
}

/** Pads to the declared scale, and never rounds to it. */
function withScale(text: string, scale: number): string {
  if (/[a-z]/i.test(text)) return text;
  const pointed = text.includes('.') ? text : `${text}.`;
  return pointed.padEnd(pointed.indexOf('.') + 1 + scale, '0');
}

function datetime(text: string, shift: (text: string) => string): string {
  const [, date, minute = '00:00', seconds = ':00', offset] = DATETIME.exec(text) ?? [];
  if (!date) return text;
  const plain = trimFraction(`${date} ${minute}${seconds}`);
  return offset ? shift(plain + offset) : plain;
}
