// SQLite compares what is stored, whatever a column is declared as. So a choice is given as it is
// stored, and bound again in the same storage class.
import type { Cell, ResultColumn } from '../../contracts/rows.ts';
import { QueryError } from '../errors.ts';
import type { Stored } from './cells.ts';

/** The `sqlType` of a column with both numbers and words, as in `SELECT 'All' UNION SELECT year`. */
export const MIXED = 'any';

/** As `String` writes a number, and so not `007`. */
export function isWrittenNumber(text: string): boolean {
  return /^-?(0|[1-9]\d*)(\.\d*[1-9])?(e[+-]\d+)?$/.test(text);
}

export interface ChoiceColumn {
  write(value: Stored): Cell;
  /** Known after the last value. */
  type(): Pick<ResultColumn, 'type' | 'sqlType'>;
}

export function choiceColumn(): ChoiceColumn {
  const seen = { number: false, text: false, numberAsText: false };
  return {
    write(value) {
      if (value === null || value === '') return null;
      if (typeof value === 'object')
        throw new QueryError(
          'sql',
          'Choices cannot be blobs. Use hex(…), here and in the column that they are compared with',
        );
      if (typeof value === 'string') {
        seen.text = true;
        seen.numberAsText ||= isWrittenNumber(value);
      } else seen.number = true;
      if (seen.number && seen.numberAsText)
        throw new QueryError(
          'sql',
          'Some of the numbers are stored as text. Give all one type with CAST',
        );
      return String(value);
    },
    type() {
      if (!seen.number) return { type: 'text' };
      return seen.text ? { type: 'text', sqlType: MIXED } : { type: 'decimal' };
    },
  };
}
