import type { ResultColumn, ValueType } from '../../contracts/rows.ts';
import type { Stored } from './cells.ts';

const DATE =
  /^(\d{4})-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])( ([01]\d|2[0-3])(:[0-5]\d){2}(\.\d+)?)?$/;
/** A code such as `12E3`, which a number column would turn into 12000. */
const LIKE_EXPONENT = /^-?\d+(\.\d+)?e[+-]?\d+$/i;

const BOOLEAN_VALUES: Stored[] = [0n, 1n, 'false', 'true', null];

export interface Inference {
  add(value: Stored): void;
  result(): Pick<ResultColumn, 'type' | 'holdsNumbers'>;
}

/**
 * Types a column by the storage classes of all its values. It is numeric if its numbers outnumber
 * its texts and blobs, of which an empty text is not counted. `declared` is the type that one
 * member of a union gave it.
 */
export function inferType(declared?: ValueType): Inference {
  let numbers = 0;
  let others = 0;
  let hasCode = false;
  let numberType: ValueType = declared === 'decimal' ? 'decimal' : 'integer';
  let otherType: ValueType | undefined = declared === 'text' ? 'text' : undefined;
  return {
    add(value) {
      if (value === null) return;
      if (typeof value === 'bigint' || typeof value === 'number') {
        numbers++;
        if (typeof value === 'number') numberType = 'decimal';
        return;
      }
      if (value !== '') others++;
      hasCode ||= typeof value === 'string' && LIKE_EXPONENT.test(value);
      if (otherType === 'text') return;
      const type = typeOf(value);
      otherType = otherType === undefined || otherType === type ? type : 'text';
    },
    result() {
      if (numbers === 0) return { type: otherType ?? declared ?? 'text' };
      if (numbers > others && !hasCode) return { type: numberType };
      return { type: 'text', holdsNumbers: true };
    },
  };
}

/** Whether a value belongs in a column that is declared boolean. */
export function fitsBoolean(value: Stored): boolean {
  return BOOLEAN_VALUES.includes(value);
}

function typeOf(value: string | Buffer): ValueType {
  const [, year, month, day, time] = (typeof value === 'string' && DATE.exec(value)) || [];
  if (!year) return 'text';
  const daysInMonth = new Date(Date.UTC(Number(year), Number(month), 0)).getUTCDate();
  if (Number(day) > daysInMonth) return 'text';
  return time ? 'datetime' : 'date';
}
