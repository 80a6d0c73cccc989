import mysql from 'mysql2';
import { QueryError } from '../errors.ts';

const { Types, Charsets } = mysql;
const STRINGS = [
  ...[Types.STRING, Types.VAR_STRING, Types.VARCHAR],
  ...[Types.TINY_BLOB, Types.BLOB, Types.MEDIUM_BLOB, Types.LONG_BLOB],
];

function unfitKind({
  columnType = Types.VAR_STRING,
  characterSet,
}: mysql.FieldPacket): string | null {
  if (columnType === Types.FLOAT) return 'FLOAT numbers. Use CAST(… AS DECIMAL(…))';
  // They are given in the report's zone, and the session may have only a fixed offset.
  if (columnType === Types.TIMESTAMP) return 'TIMESTAMP values. Use DATE(…) or CAST(… AS DATETIME)';
  const isBinary = STRINGS.includes(columnType) && characterSet === Charsets.BINARY;
  return isBinary ? 'binary values. Use HEX(…)' : null;
}

/** Refuses a column whose values, once read as text, no longer equal the stored ones. */
export function checkFitForChoices(field: mysql.FieldPacket | undefined): void {
  const kind = field && unfitKind(field);
  if (kind)
    throw new QueryError(
      'sql',
      `Choices cannot be ${kind}, here and in the column that they are compared with`,
    );
}
