import { lineAndColumn } from '../../../contracts/sql-characters.ts';

export interface ErrorPlace {
  from: number;
  to: number;
  line: number;
  column: number;
}

/** The word at an offset of the query. An error at the very end points to the last character. */
export function errorPlace(query: string, offset: number): ErrorPlace {
  // `trimEnd` would also drop a no-break space, which may be the very error.
  const last = query.split('').findLastIndex((character) => !' \t\r\n'.includes(character));
  const from = Math.max(0, Math.min(offset, last));
  const word = /^[:\w.]+/.exec(query.slice(from))?.[0] ?? ' ';
  return { from, to: from + word.length, ...lineAndColumn(query, from) };
}
