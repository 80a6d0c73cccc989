import { isAscii, isUtf8 } from 'node:buffer';
import type mysql from 'mysql2';
import { tokenize } from '../../contracts/sql-tokens.ts';
import { QueryError } from '../errors.ts';
import type { Product } from './connection.ts';

/** MariaDB sets this flag on a `BIT` column that does not come straight from a table. */
const COMPUTED = 128;
const SET_OPERATORS = ['union', 'intersect', 'except'];
/** MySQL sends the results of these as digits. */
const AS_DIGITS = ['coalesce', 'ifnull', 'greatest', 'least', 'any_value'];
/** MySQL treats the bytes that these return as Latin-1 text, and sends them in UTF-8. */
const AS_TEXT = ['if', 'case'];
const DIGITS = /^(0|[1-9]\d*)$/;

type Form = 'bytes' | 'digits';
/** Gives nothing for a value that could mean more than one number. */
type Reader = (value: Buffer) => bigint | undefined;

/**
 * Gives the function that reads a `BIT` column's numbers. The server sends a stored value as its
 * bytes, but that of `coalesce(a, b)` as decimal digits, under the same type. Most values fit only
 * one form. The byte 0x35 fits both, as 53 or as 5, and then the query decides.
 */
export function bitReader(
  field: mysql.FieldPacket,
  sql: string,
  product: Product,
): (value: Buffer) => bigint {
  const read = product === 'MariaDB' ? mariaDbReader(field, sql) : mySqlReader(field, sql);
  return (value) => {
    const number = read(value);
    if (number !== undefined) return number;
    throw new QueryError(
      'sql',
      `The server sends the BIT column "${field.name}" in a form that has two readings. Add "+ 0" to it in the query.`,
    );
  };
}

function mariaDbReader(field: mysql.FieldPacket, sql: string): Reader {
  if ((Number(field.flags) & COMPUTED) === 0) return numberOfBytes;
  const form = formOf(sql);
  return (value) => {
    const readings = readingsOf(value, field);
    const { bytes, digits } = readings;
    if (bytes === undefined || digits === undefined) return bytes ?? digits;
    return form && readings[form];
  };
}

/** MySQL sets no flag, but names the origin of a column of a table, or of a temporary one. */
function mySqlReader(field: mysql.FieldPacket, sql: string): Reader {
  if (field.schema || (field.orgName && !field.table)) return numberOfBytes;
  const words = new Set([...tokenize(sql, 'mysql')].map(({ text }) => text.toLowerCase()));
  // A view, or a subquery of one, may have computed its column in any way.
  const mayUse = (names: string[]): boolean =>
    Boolean(field.table) || names.some((name) => words.has(name));
  const [mayBeDigits, mayBeText] = [mayUse(AS_DIGITS), mayUse(AS_TEXT)];

  return (value) => {
    const { bytes, digits } = readingsOf(value, field);
    if (mayBeText && !isAscii(value) && isUtf8(value)) return undefined;
    // The branch that was chosen may be narrower than the column.
    const chosen = mayBeText ? within(numberOfBytes(value), field) : bytes;
    if (chosen === undefined || digits === undefined) return chosen ?? digits;
    return mayBeDigits ? undefined : chosen;
  };
}

function readingsOf(value: Buffer, field: mysql.FieldPacket): Record<Form, bigint | undefined> {
  const text = value.toString('latin1');
  const isWhole = value.length === Math.ceil((field.columnLength ?? 64) / 8);
  return {
    bytes: isWhole ? within(numberOfBytes(value), field) : undefined,
    digits: DIGITS.test(text) ? within(BigInt(text), field) : undefined,
  };
}

function within(number: bigint, { columnLength = 64 }: mysql.FieldPacket): bigint | undefined {
  return number < 2n ** BigInt(columnLength) ? number : undefined;
}

function numberOfBytes(value: Buffer): bigint {
  return BigInt(`0x0${value.toString('hex')}`);
}

/**
 * On MariaDB, the rows of a union pass through a temporary table, and so arrive as stored. With a
 * window function or an inner union, only some columns do.
 */
function formOf(sql: string): Form | undefined {
  let form: Form | undefined = 'digits';
  let depth = 0;
  for (const { text } of tokenize(sql, 'mysql')) {
    const word = text.toLowerCase();
    if (word === '(') depth++;
    if (word === ')') depth--;
    if (SET_OPERATORS.includes(word) && depth === 0) return 'bytes';
    if (SET_OPERATORS.includes(word) || word === 'over') form = undefined;
  }
  return form;
}
