import { tokenize, type SqlToken } from '../../contracts/sql-tokens.ts';
import { QueryError } from '../errors.ts';
import type { QueryRequest, QueryValue } from '../port.ts';
import { bindStatement, type Statement } from '../query/statement.ts';
import { ALL_ROWS } from './connection.ts';

/** The places where the grammar takes a bare number, and no expression. */
type Place = 'limit' | 'offset' | 'window';
type Refuse = (need: string) => never;

/** The most digits in a DECIMAL. MySQL casts a longer number to 999…9, without an error. */
const MAX_DIGITS = 65;
/**
 * The decimals that a dividend is padded to. With many more, a product would outgrow MySQL's 81
 * digits, and the other factor would lose its cents.
 */
const DIVIDEND_DECIMALS = 9;
/** Which argument of a window function is a count. */
const COUNT_ARGUMENT = new Map([
  ['ntile', 0],
  ['lag', 1],
  ['lead', 1],
  ['nth_value', 1],
]);
export const NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)$/;
/** The longest `varchar`. */
const WIDEST = 16_383;
/** What `constantOf` writes. The server may cut a long name or quote in the middle of one. */
const CONSTANT = /concat\(_utf8mb4 ?(0x[\da-f]*|'[\d.-]*'?)\)?/g;

/**
 * How a text value is written into the SQL: as `text`; as `wide` text, whose type has room for a
 * longer one; as a `number`; as a `dividend`, which is a number with extra decimals; or as a
 * `marker`, which is a bound `?`. A number value can be a `marker` too.
 */
export type TextForm = 'text' | 'wide' | 'number' | 'dividend' | 'marker';

export interface ValueUse {
  name: string;
  type: QueryValue['type'];
  value: string;
  /** The placeholder's index in the SQL. */
  start: number;
  /** It is one of a list's values, in `IN (:name)`. */
  isListed: boolean;
}

export interface FilledStatement extends Statement {
  /** One for each `?`. */
  markers: ValueUse[];
  /** The values of its lists. */
  listed: ValueUse[];
}

/**
 * Puts each value into the statement as a constant. A `?` would not do: no two of them are equal
 * to GROUP BY, and MySQL gives one the type of its neighbours, so that `coalesce(?, 0)` turns the
 * text 007 into 7.
 */
export function fillPlaceholders(
  request: Pick<QueryRequest, 'sql' | 'values'>,
  formOf: (start: number) => TextForm = () => 'text',
): FilledStatement {
  const places = barePlaces([...tokenize(request.sql, 'mysql')]);
  const markers: ValueUse[] = [];
  const listed: ValueUse[] = [];

  function sqlFor(
    name: string,
    { type, value }: QueryValue,
    start: number,
    isListed: boolean,
  ): string {
    const refuse = (need: string): never => {
      const subject = isListed ? 'Each value' : 'The value';
      throw new QueryError('sql', `${subject} of :${name} must ${need}`, start);
    };
    const place = places.get(start);
    if (place) return bareNumber({ type, value }, place, refuse);
    if (type === 'date' || value === null) return expressionOf({ type, value }, refuse);

    const use = { name, type, value, start, isListed };
    if (isListed) listed.push(use);
    const form = formOf(start);
    if (form === 'marker') {
      markers.push(use);
      return expressionOf({ type, value }, refuse, '?');
    }
    if (type === 'number' || form === 'text') return expressionOf({ type, value }, refuse);
    if (form === 'wide') return `if(true, ${constantOf(value)}, space(${WIDEST}))`;
    // A choice such as 19% is accepted in `amount * :rate / 100`, and refused in `amount * :rate`.
    const number = (form === 'dividend' ? value.trim().replace(/%$/, '') : value).trim();
    if (!NUMBER.test(number)) refuse('be a number here');
    return decimalOf(number, form === 'dividend' ? DIVIDEND_DECIMALS : 0, refuse);
  }

  const statement = bindStatement(request, 'mysql', (name, value, start, item) => {
    // A space would turn the two signs of `1--:n` into the start of a comment.
    const gap = request.sql.endsWith('--', start) ? '' : ' ';
    return `${gap}${sqlFor(name, value, start, item !== undefined)} `;
  });
  return { ...statement, markers, listed };
}

/** A column without an alias is named by its SQL, and a message may quote it. */
export function withoutValues(text: string): string {
  return text.replace(CONSTANT, '?');
}

function expressionOf(
  { type, value }: QueryValue,
  refuse: Refuse,
  constant = constantOf(value),
): string {
  if (type === 'text') return constant;
  if (type === 'date') return `CAST(${constant} AS DATE)`;
  if (/e/i.test(value ?? '')) return `(${constant} + 0e0)`;
  return decimalOf(value ?? '', 0, refuse, constant);
}

/** A bare integer would be a column's number to ORDER BY, and would overflow at 64 bits. */
function decimalOf(
  number: string,
  leastDecimals: number,
  refuse: Refuse,
  constant = constantOf(number),
): string {
  const [whole = '', fraction = ''] = number.replace(/^[+-]?0*/, '').split('.');
  if (whole.length + fraction.length > MAX_DIGITS) refuse(`have at most ${MAX_DIGITS} digits`);
  const decimals = Math.max(fraction.length, Math.min(leastDecimals, MAX_DIGITS - whole.length));
  return `CAST(${constant} AS DECIMAL(${MAX_DIGITS}, ${decimals}))`;
}

/**
 * Anything but digits goes in hexadecimal, so no value can be read as SQL, in any SQL mode. Without
 * `concat`, a column would be named by the value itself.
 */
function constantOf(value: string | null): string {
  if (value === null) return 'NULL';
  const text = /^[\d.-]*$/.test(value) ? `'${value}'` : `0x${Buffer.from(value).toString('hex')}`;
  return `concat(_utf8mb4 ${text})`;
}

/** A text value is accepted too, because a parameter with the choices 10, 50 and 100 is text. */
function bareNumber({ value }: QueryValue, place: Place, refuse: Refuse): string {
  const given = value?.trim() ?? '';
  if (!NUMBER.test(given)) refuse('be a number here');
  const number = given.replace(/^\+/, '').replace(/(?<=\d)\.0*$/, '');
  // What a window accepts depends on the server, which reports a bad value itself.
  if (place === 'window' || /^\d+$/.test(number)) return number;
  if (place === 'limit' && /^-0*[1-9]\d*$/.test(number)) return ALL_ROWS;
  return refuse('be a whole number of rows here');
}

/** By the placeholder's index in the SQL. */
function barePlaces(tokens: readonly SqlToken[]): Map<number, Place> {
  const places = new Map<number, Place>();
  const calls: { name: string; argument: number }[] = [];

  tokens.forEach(({ kind, text, start }, at) => {
    const word = (step: number): string => tokens[at + step]?.text.toLowerCase() ?? '';
    const call = calls.at(-1);
    if (text === '(') calls.push({ name: word(-1), argument: 0 });
    if (text === ')') calls.pop();
    if (text === ',' && call) call.argument++;
    if (kind !== 'placeholder') return;

    const isCount = call !== undefined && COUNT_ARGUMENT.get(call.name) === call.argument;
    const place = placeAmong(word, isCount);
    if (place) places.set(start, place);
  });
  return places;
}

/** `word` gives the token so many steps from the placeholder. */
function placeAmong(word: (step: number) => string, isInCount: boolean): Place | undefined {
  const [before, after] = [word(-1), word(1)];
  if (before === 'limit') return after === ',' ? 'offset' : 'limit';
  if (before === ',' && word(-3) === 'limit') return 'limit';
  if (word(-2) === 'fetch' && /^(first|next)$/.test(before)) return 'limit';
  if (before === 'offset') return 'offset';
  const isFrame =
    /^(rows|range|between|and)$/.test(before) && /^(preceding|following)$/.test(after);
  const isWholeArgument = /^[(,]$/.test(before) && /^[,)]$/.test(after);
  return isFrame || (isInCount && isWholeArgument) ? 'window' : undefined;
}
