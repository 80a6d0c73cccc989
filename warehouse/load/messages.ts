import { shorten } from '../../contracts/shorten.ts';
import type { LoadRow } from '../port.ts';
import type { Target, TargetColumn } from './session.ts';

/**
 * The longest that a value may be in a refusal, so that the explanation after it is not cut off.
 */
const LONGEST_QUOTE = 100;

/** Refusals, worded alike for every database. `what` names columns, or failing that a constraint. */
export const refusal = {
  duplicate: (what: string): string => `Another row already has this ${what}`,
  empty: (column: string): string => `${column} cannot be empty`,
  check: (constraint: string): string => `The row breaks the table's check ${constraint}`,
  missingParent: (what: string, parent: string): string => `This ${what} is not in ${parent}`,
  wouldChange: (column: string, value: string): string =>
    `${column}: the database would store ${quoted(value)} as another value`,
  unknownLabel: (column: string, value: string, labels: string[]): string =>
    `${column}: ${quoted(value)} is not one of ${labels.slice(0, 10).join(', ')}${labels.length > 10 ? ', …' : ''}`,
  emptyKey: (column: string): string => `${column} is part of the key, so it cannot be empty`,
  repeatedKey: (target: Target, row: LoadRow, firstRow: number): string =>
    `The key ${describeKey(target.keys, row)} is already in row ${firstRow} of this file`,
  ambiguousKey: (target: Target, row: LoadRow): string =>
    `The key ${describeKey(target.keys, row)} matches more than one row of the table`,
};

function describeKey(keys: readonly TargetColumn[], { cells }: LoadRow): string {
  return keys.map((key) => `${key.name} ${quoted(String(cells[key.index]))}`).join(', ');
}

function quoted(value: string): string {
  return `"${shorten(value, LONGEST_QUOTE)}"`;
}
