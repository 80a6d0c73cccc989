import pg from 'pg';
import type { ValueType } from '../../contracts/rows.ts';
import type { TableColumn } from '../../contracts/tables.ts';
import { integerRange } from '../integer-range.ts';

export const TYPE = pg.types.builtins;
/** A type modifier counts the four bytes of a value's header. */
const HEADER = 4;

type Facts = Partial<TableColumn> & { type: ValueType };

/** What a type and its modifier, such as the `(8,2)` of a numeric, let a column hold. */
export function factsOf(typeId: number, modifier: number): Facts {
  switch (typeId) {
    case TYPE.BOOL:
      return { type: 'boolean' };
    case TYPE.INT2:
      return { type: 'integer', ...integerRange(16) };
    case TYPE.INT4:
      return { type: 'integer', ...integerRange(32) };
    case TYPE.INT8:
      return { type: 'integer', ...integerRange(64) };
    case TYPE.FLOAT4:
      return { type: 'decimal', significantDigits: 6 };
    case TYPE.FLOAT8:
      return { type: 'decimal', significantDigits: 15 };
    case TYPE.NUMERIC:
      return modifier < 0 ? { type: 'decimal' } : numericFacts(modifier - HEADER);
    case TYPE.DATE:
      return { type: 'date' };
    case TYPE.TIMESTAMP:
      return { type: 'datetime', scale: modifier < 0 ? 6 : modifier };
    case TYPE.TIMESTAMPTZ:
      return { type: 'datetime', scale: modifier < 0 ? 6 : modifier, zoned: true };
    case TYPE.VARCHAR:
    case TYPE.BPCHAR:
      return modifier < 0 ? { type: 'text' } : { type: 'text', maxLength: modifier - HEADER };
    default:
      return { type: 'text' };
  }
}

/** The scale is the low eleven bits, with a sign. */
function numericFacts(bits: number): Facts {
  return { type: 'decimal', precision: bits >> 16, scale: ((bits & 0x7ff) ^ 0x400) - 0x400 };
}
