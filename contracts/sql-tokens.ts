import type { Dialect } from './tables.ts';

export interface SqlToken {
  /** `quoted` is a string or a quoted name; `word` is a bare name, keyword or number. */
  kind: 'word' | 'quoted' | 'placeholder' | 'symbol';
  text: string;
  start: number;
  end: number;
}

const SPACE = /[ \t\n\r\f\v]+/y;
const WORD = /[\w$\u0080-\uffff]+/y;
const PLACEHOLDER = /:[A-Za-z_][\w\u00c0-\uffff]*/y;
const DOLLAR_TAG = /\$(?:[A-Za-z_\u0080-\uffff][\w\u0080-\uffff]*)?\$/y;
/** PostgreSQL joins two strings that only a line break parts, and the second keeps the escapes. */
const CONTINUATION = /[ \t\f]*[\n\r][ \t\n\r\f]*'/y;
const LINE_COMMENT: Record<Dialect, RegExp> = {
  postgres: /--[^\n\r]*/y,
  sqlite: /--[^\n]*/y,
  mysql: /(?:#|--(?![!-\uffff]))[^\n]*/y,
};

/** Splits SQL as the dialect would, without spaces and comments. What is unclosed runs to the end. */
export function* tokenize(sql: string, dialect: Dialect): Generator<SqlToken> {
  let start = 0;
  while (start < sql.length) {
    const skipped =
      endOf(SPACE, sql, start) ??
      endOf(LINE_COMMENT[dialect], sql, start) ??
      endOfBlockComment(sql, start, dialect);
    if (skipped !== undefined) {
      start = skipped;
      continue;
    }
    const [kind, end] = tokenAt(sql, start, dialect);
    yield { kind, text: sql.slice(start, end), start, end };
    start = end;
  }
}

function tokenAt(sql: string, at: number, dialect: Dialect): [SqlToken['kind'], number] {
  const quoted = endOfQuoted(sql, at, dialect);
  if (quoted !== undefined) return ['quoted', quoted];
  if (sql.startsWith('::', at)) return ['symbol', at + 2];
  const placeholder = endOf(PLACEHOLDER, sql, at);
  if (placeholder !== undefined) return ['placeholder', placeholder];
  const word = endOf(WORD, sql, at);
  return word === undefined ? ['symbol', at + 1] : ['word', word];
}

function endOf(pattern: RegExp, sql: string, at: number): number | undefined {
  pattern.lastIndex = at;
  return pattern.test(sql) ? pattern.lastIndex : undefined;
}

function after(sql: string, closer: string, from: number): number {
  const found = sql.indexOf(closer, from);
  return found < 0 ? sql.length : found + closer.length;
}

function endOfBlockComment(sql: string, at: number, dialect: Dialect): number | undefined {
  if (!sql.startsWith('/*', at)) return undefined;
  // MySQL runs what stands in these comments.
  if (dialect === 'mysql' && /^M?!/.test(sql.slice(at + 2, at + 4))) return undefined;
  if (dialect !== 'postgres') return after(sql, '*/', at + 2);

  const marks = /\/\*|\*\//g;
  marks.lastIndex = at + 2;
  let depth = 1;
  for (let mark = marks.exec(sql); mark; mark = marks.exec(sql)) {
    depth += mark[0] === '/*' ? 1 : -1;
    if (depth === 0) return marks.lastIndex;
  }
  return sql.length;
}

function endOfQuoted(sql: string, at: number, dialect: Dialect): number | undefined {
  const first = sql[at];
  if (first === "'" || first === '"') return endOfQuotes(sql, at, dialect === 'mysql');
  if (first === '`' && dialect !== 'postgres') return endOfQuotes(sql, at, false);
  if (first === '[' && dialect === 'sqlite') return after(sql, ']', at);
  if (dialect !== 'postgres') return undefined;

  if ((first === 'e' || first === 'E') && sql[at + 1] === "'")
    return endOfEscapeString(sql, at + 1);
  const tagEnd = endOf(DOLLAR_TAG, sql, at);
  return tagEnd === undefined ? undefined : after(sql, sql.slice(at, tagEnd), tagEnd);
}

function endOfEscapeString(sql: string, at: number): number {
  let end = endOfQuotes(sql, at, true);
  for (let next = endOf(CONTINUATION, sql, end); next; next = endOf(CONTINUATION, sql, end)) {
    end = endOfQuotes(sql, next - 1, true);
  }
  return end;
}

function endOfQuotes(sql: string, at: number, backslashEscapes: boolean): number {
  const quote = sql[at];
  for (let index = at + 1; index < sql.length; index++) {
    if (backslashEscapes && sql[index] === '\\') index++;
    else if (sql[index] === quote && sql[++index] !== quote) return index;
  }
  return sql.length;
}
