import mysql from 'mysql2';
import type { Cell, ResultColumn } from '../../contracts/rows.ts';
import { trimFraction } from '../wall-time.ts';
import { bitReader } from './bits.ts';
import type { Product } from './connection.ts';
import { withoutValues } from './placeholders.ts';
import type { Clock } from './time-zone.ts';

const { Types } = mysql;
const INTEGERS = [Types.TINY, Types.SHORT, Types.INT24, Types.LONG, Types.LONGLONG, Types.YEAR];
/** The scale that the server reports for a number that has none. */
const NO_SCALE = 31;

/** What is needed to read a query's values, besides their columns. */
export interface Source {
  sql: string;
  product: Product;
  fromSession: Clock['fromSession'];
}

export function resultColumnOf(field: mysql.FieldPacket): ResultColumn {
  const { decimals, columnType = Types.VAR_STRING } = field;
  const name = withoutValues(field.name);
  if (isSingleBit(field)) return { name, type: 'boolean' };
  if (columnType === Types.BIT || INTEGERS.includes(columnType)) return { name, type: 'integer' };
  switch (columnType) {
    case Types.DECIMAL:
    case Types.NEWDECIMAL:
    case Types.FLOAT:
    case Types.DOUBLE:
      return { name, type: 'decimal', ...(decimals < NO_SCALE && { scale: decimals }) };
    case Types.DATE:
    case Types.NEWDATE:
      return { name, type: 'date' };
    case Types.DATETIME:
    case Types.TIMESTAMP:
      return { name, type: 'datetime' };
    default:
      return { name, type: 'text' };
  }
}

/** Gives the function that turns a row, as mysql2 reads it, into canonical text. */
export function rowWriter(
  fields: readonly mysql.FieldPacket[],
  source: Source,
): (row: unknown[]) => Cell[] {
  const writers = fields.map((field) => cellWriter(field, source));
  return (row) => writers.map((write, index) => (row[index] === null ? null : write(row[index])));
}

/** MySQL has no boolean type: `BOOLEAN` means `TINYINT(1)`. */
export function mayBeBoolean({ columnType, columnLength }: mysql.FieldPacket): boolean {
  return columnType === Types.TINY && columnLength === 1;
}

function isSingleBit({ columnType, columnLength }: mysql.FieldPacket): boolean {
  return columnType === Types.BIT && columnLength === 1;
}

function cellWriter(
  field: mysql.FieldPacket,
  { sql, product, fromSession }: Source,
): (value: unknown) => string {
  switch (field.columnType) {
    case Types.BIT: {
      const read = bitReader(field, sql, product);
      if (isSingleBit(field)) return (value) => String(read(value as Buffer) === 1n);
      return (value) => String(read(value as Buffer));
    }
    case Types.FLOAT:
    case Types.DOUBLE:
      if (field.decimals < NO_SCALE) return (value) => fixedText(Number(value), field.decimals);
      return field.columnType === Types.FLOAT ? (value) => singleText(Number(value)) : plainText;
    case Types.DATETIME:
      return (value) => trimFraction(String(value));
    case Types.TIMESTAMP:
      return (value) => fromSession(trimFraction(String(value)));
    case Types.NEWDECIMAL:
      // ZEROFILL pads with zeros.
      return (value) => String(value).replace(/^0+(?=\d)/, '');
    default:
      return plainText;
  }
}

function plainText(value: unknown): string {
  if (Buffer.isBuffer(value)) return `\\x${value.toString('hex')}`;
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}

/** The shortest text that means this single-precision float: 0.1, not 0.10000000149011612. */
function singleText(value: number): string {
  const candidates = [6, 7, 8, 9].map((digits) => Number(value.toPrecision(digits)));
  return String(candidates.find((candidate) => Math.fround(candidate) === value) ?? value);
}

/**
 * A float with a fixed number of decimals, as the server prints it: the double's shortest digits,
 * padded with zeros, or else its exact value rounded half to even.
 */
function fixedText(value: number, decimals: number): string {
  const size = Math.abs(value);
  const [whole, fraction] = shortestDigits(size);
  const text =
    fraction.length > decimals
      ? rounded(size, decimals)
      : `${whole}.${fraction.padEnd(decimals, '0')}`;
  return (value < 0 && /[1-9]/.test(text) ? '-' : '') + text.replace(/\.$/, '');
}

function shortestDigits(size: number): [whole: string, fraction: string] {
  const [mantissa = '', exponent] = size.toExponential().split('e');
  const digits = mantissa.replace('.', '');
  const point = Number(exponent) + 1;
  if (point <= 0) return ['0', '0'.repeat(-point) + digits];
  return [digits.slice(0, point).padEnd(point, '0'), digits.slice(point)];
}

/** `toFixed` rounds a tie up. A float is a tie only if it is an odd multiple of 2^-(decimals + 1). */
function rounded(size: number, decimals: number): string {
  if ((size * 2 ** (decimals + 1)) % 2 === 1) {
    const down = size.toFixed(decimals + 1).slice(0, -1);
    if (/[02468]\.?$/.test(down)) return down;
  }
  return size.toFixed(decimals);
}
