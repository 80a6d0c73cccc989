import { tokenize, type SqlToken } from './sql-tokens.ts';
import type { Dialect } from './tables.ts';

/** `:name` in a query. `start` is the colon's index, and `end` the index after the name. */
export interface Placeholder {
  name: string;
  start: number;
  end: number;
}

export interface ScannedSql {
  placeholders: Placeholder[];
  /** The index after the first statement, without its semicolon and closing comments. 0 if empty. */
  end: number;
  /** Where a second statement starts, if there is one. */
  secondStatement?: number;
}

/** Finds the placeholders that stand outside the dialect's strings, quoted names and comments. */
export function scanSql(sql: string, dialect: Dialect): ScannedSql {
  const placeholders: Placeholder[] = [];
  const brackets: string[] = [];
  let previous: SqlToken | undefined;
  let ended = false;

  for (const token of tokenize(sql, dialect)) {
    if (token.text === ';') {
      ended = true;
      continue;
    }
    if (ended) return { placeholders, end: previous?.end ?? 0, secondStatement: token.start };

    if (token.text === '(' || token.text === '[') {
      const isSubscript = token.text === '[' && endsValue(previous);
      brackets.push(isSubscript ? 'subscript' : 'other');
    } else if (token.text === ')' || token.text === ']') {
      brackets.pop();
    } else if (token.kind === 'placeholder') {
      // In `tags[1:n]` the colon belongs to a slice.
      const isSlice = brackets.at(-1) === 'subscript' && endsValue(previous);
      if (!isSlice) {
        placeholders.push({ name: token.text.slice(1), start: token.start, end: token.end });
      }
    }
    previous = token;
  }
  return { placeholders, end: previous?.end ?? 0 };
}

export function unknownPlaceholderMessage(name: string, known: readonly string[]): string {
  const offer = known.length ? ` Use ${known.map((other) => `:${other}`).join(', ')},` : '';
  return `Unknown placeholder :${name}.${offer} ${offer ? 'or add' : 'Add'} a parameter of that name.`;
}

/** Words after which a value starts, where after any other word one has just ended. */
const LEADING_WORDS = /^(array|case|when|then|else|and|or|not|between|like|ilike)$/i;

function endsValue(token: SqlToken | undefined): boolean {
  if (!token) return false;
  return token.kind === 'symbol' ? ')]'.includes(token.text) : !LEADING_WORDS.test(token.text);
}
