import type { ValueType } from '../../contracts/rows.ts';
import type { Stored } from './cells.ts';

const DATE =
  /^(\d{4})-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])( ([01]\d|2[0-3])(:[0-5]\d){2}(\.\d+)?)?$/;

const BOOLEAN_VALUES: Stored[] = [0n, 1n, 'false', 'true', null];

/** The type of an expression's column, given its type so far and one more value. */
export function widen(known: ValueType | undefined, value: Stored): ValueType | undefined {
  if (value === null || known === 'text') return known;
  const type = typeOf(value);
  if (known === undefined || known === type) return type;
  return isNumeric(known) && isNumeric(type) ? 'decimal' : 'text';
}

/** Whether a value belongs in a column that is declared boolean. */
export function fitsBoolean(value: Stored): boolean {
  return BOOLEAN_VALUES.includes(value);
}

export function isNumeric(type: ValueType | undefined): boolean {
  return type === 'integer' || type === 'decimal';
}

function typeOf(value: Stored): ValueType {
  if (typeof value === 'bigint') return 'integer';
  if (typeof value === 'number') return 'decimal';
  const [, year, month, day, time] = (typeof value === 'string' && DATE.exec(value)) || [];
  if (!year) return 'text';
  const daysInMonth = new Date(Date.UTC(Number(year), Number(month), 0)).getUTCDate();
  if (Number(day) > daysInMonth) return 'text';
  return time ? 'datetime' : 'date';
}
