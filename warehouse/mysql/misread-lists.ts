import { QueryError } from '../errors.ts';
import type { ValueUse } from './placeholders.ts';

const COMPLAINT = /incorrect (double|decimal|integer|date|datetime|timestamp) value: '(.*)'/is;
/** The server quotes only about 128 bytes of a value, which is at least this many characters. */
const QUOTED_CHARACTERS = 24;

/** It also shows an emoji as `?`, so only the plain characters are compared. */
function comparable(text: string): string {
  const start = [...text].slice(0, QUOTED_CHARACTERS).join('');
  return start.replace(/[^\w .,-]/g, '');
}

/**
 * The refusal, if this warning says that a list's text was misread. The server reads `10a` as 10 and
 * `West` as 0, so `id IN (:ids)` would give rows that are not in the list. It does the same to a text
 * column that is compared with a list of numbers.
 */
export function misreadList(listed: ValueUse[], warning: string): QueryError | undefined {
  const [, type, quoted] = COMPLAINT.exec(warning) ?? [];
  if (type === undefined || quoted === undefined) return undefined;
  const misread = comparable(quoted);
  const found = listed.find((use) => use.type === 'text' && comparable(use.value) === misread);
  const need = /^(date|time)/i.test(type) ? 'a date here, as YYYY-MM-DD' : 'a number here';
  if (found)
    return new QueryError('sql', `Each value of :${found.name} must be ${need}`, found.start);

  // The misread text is a row's, and so is not quoted. A list of numbers is the likely cause.
  const numbers = /^(double|decimal)/i.test(type) && listed.find((use) => use.type === 'number');
  if (!numbers) return undefined;
  const message = `The database read a text as a number. If :${numbers.name} is compared with a text column, give it the type text`;
  return new QueryError('sql', message, numbers.start);
}
