import { oddCharacters } from '../../contracts/sql-characters.ts';
import type { Dialect } from '../../contracts/tables.ts';
import { QueryError } from '../errors.ts';

/** A database blames the words around a pasted character, so a refused query names it first. */
export function namingOddCharacters(error: unknown, sql: string, dialect: Dialect): unknown {
  if (!(error instanceof QueryError) || error.kind !== 'sql') return error;
  const odd = oddCharacters(sql, dialect);
  if (odd.length === 0) return error;
  const lines = [...odd.map(({ message }) => message), `The error was: ${error.message}`];
  return new QueryError('sql', lines.join('\n'), odd[0]?.places[0]);
}
