import type { TypeFacts } from '../../contracts/tables.ts';
import { floatFacts, integerRange } from '../number-types.ts';

/** How many decimal digits survive in the floats that SQLite stores. */
export const FLOAT_DIGITS = 15;

/** The limits that a declared type implies. SQLite itself enforces none of them. */
export function readDeclaredType(declared: string): TypeFacts | undefined {
  const [, size, scale] = /\(\s*(\d+)\s*(?:,\s*(\d+)\s*)?\)/.exec(declared) ?? [];
  if (/^bool/i.test(declared)) return { type: 'boolean' };
  if (/^(datetime|timestamp)/i.test(declared)) return { type: 'datetime' };
  if (/^date$/i.test(declared)) return { type: 'date' };
  if (/\b(tiny|small|medium|big)?int(eger|\d)?\b|\bserial\b/i.test(declared)) {
    return { type: 'integer', ...integerRange(/smallint/i.test(declared) ? 16 : 64) };
  }
  if (/char|clob|text/i.test(declared)) {
    return { type: 'text', ...(size && { maxLength: Number(size) }) };
  }
  if (isFloatType(declared)) return floatFacts(64);
  if (/^(numeric|dec|number|money)/i.test(declared)) {
    const digits = size && { precision: Number(size), scale: Number(scale ?? 0) };
    return { type: 'decimal', significantDigits: FLOAT_DIGITS, ...digits };
  }
  return undefined;
}

export function isFloatType(declared: string): boolean {
  return /real|floa|doub/i.test(declared);
}

/** What a column holds. A column whose declared type implies no limits is treated as text. */
export function factsOf(declared: string, isStrictTable: boolean): TypeFacts {
  const facts = readDeclaredType(declared) ?? { type: 'text' };
  if (facts.type !== 'text') return facts;
  if (hasNumericAffinity(declared, isStrictTable)) return { ...facts, form: 'printed' };
  return /blob/i.test(declared) ? { ...facts, form: 'bytes' } : facts;
}

/** Whether SQLite turns text that looks like a number into one, as it does for `STRING` or `UUID`. */
function hasNumericAffinity(declared: string, isStrictTable: boolean): boolean {
  if (isStrictTable) return false;
  return /int/i.test(declared) || !/^$|char|clob|text|blob/i.test(declared);
}
