export interface ErrorPlace {
  from: number;
  to: number;
  line: number;
  column: number;
}

/** The word at an offset of the query. An error at the very end points to the last character. */
export function errorPlace(query: string, offset: number): ErrorPlace {
  const from = Math.max(0, Math.min(offset, query.trimEnd().length - 1));
  const word = /^[:\w.]+/.exec(query.slice(from))?.[0] ?? ' ';
  const before = query.slice(0, from);
  return {
    from,
    to: from + word.length,
    line: before.split('\n').length,
    column: from - before.lastIndexOf('\n'),
  };
}
