import type mysql from 'mysql2';
import { tokenize } from '../../contracts/sql-tokens.ts';
import { QueryError } from '../errors.ts';

/** The server sets this flag on a `BIT` column that does not come straight from a table. */
const COMPUTED = 128;
const SET_OPERATORS = ['union', 'intersect', 'except'];
const DIGITS = /^(0|[1-9]\d*)$/;

type Form = 'bytes' | 'digits';

/**
 * Gives the function that reads a `BIT` column's numbers. The server sends a stored value as its
 * bytes, but that of `max(flags)` or `coalesce(a, b)` as decimal digits, under the same type. Most
 * values fit only one form. The byte 0x35 fits both, as 53 or as 5, and then the query decides.
 */
export function bitReader(field: mysql.FieldPacket, sql: string): (value: Buffer) => bigint {
  if ((Number(field.flags) & COMPUTED) === 0) return numberOfBytes;
  const { name, columnLength: bits = 64 } = field;
  const limit = 2n ** BigInt(bits);
  const form = formOf(sql);
  return (value) => {
    const text = value.toString('latin1');
    const asBytes = value.length === Math.ceil(bits / 8) ? numberOfBytes(value) : limit;
    const asDigits = DIGITS.test(text) ? BigInt(text) : limit;
    if (asBytes < limit && (asDigits >= limit || form === 'bytes')) return asBytes;
    if (asDigits < limit && (asBytes >= limit || form === 'digits')) return asDigits;
    throw new QueryError(
      'sql',
      `The server sends the BIT column "${name}" in a form that has two readings. Add "+ 0" to it in the query.`,
    );
  };
}

function numberOfBytes(value: Buffer): bigint {
  return BigInt(`0x0${value.toString('hex')}`);
}

/**
 * The rows of a union pass through a temporary table, and so arrive as stored. With a window
 * function or an inner union, only some columns do.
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
