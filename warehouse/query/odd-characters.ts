import { oddCharacters } from '../../contracts/sql-characters.ts';
import type { Dialect } from '../../contracts/tables.ts';
import type { Driver } from '../driver.ts';
import { QueryError } from '../errors.ts';

/** A database blames the words around a pasted character, so a refused query names it first. */
export function namingOddCharacters(
  startQuery: Driver['startQuery'],
  dialect: Dialect,
): Driver['startQuery'] {
  return async (request, scope) => {
    try {
      return await startQuery(request, scope);
    } catch (error) {
      if (!(error instanceof QueryError) || error.kind !== 'sql') throw error;
      const odd = oddCharacters(request.sql, dialect);
      if (odd.length === 0) throw error;
      const lines = [...odd.map(({ message }) => message), `The error was: ${error.message}`];
      throw new QueryError('sql', lines.join('\n'), odd[0]?.places[0]);
    }
  };
}
