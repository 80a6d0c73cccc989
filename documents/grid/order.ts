// Puts a column's values in order, exactly. Each value has a key, and keys can be compared.
import { isNumeric, isTime, type ResultColumn } from '../../contracts/rows.ts';
import { isNumber } from '../numbers.ts';
import { type Guess, textGuess } from './presort.ts';

export interface Order {
  /**
   * Quicker than a key. Of two values, the one with the lower rank is the lower. If the ranks are
   * equal, or one is NaN, only the keys tell.
   */
  rankOf(cell: string): number;
  /** Stands in for the rank in a presort of these values. It may be wrong. */
  guessFor?(values: string[]): Guess;
  keyOf(cell: string): string;
  compare(one: string, other: string): number;
}

/** The first character of a number's or a time's key. */
const [LEAST, NEGATIVE, ZERO, POSITIVE, GREATEST, NOT_A_NUMBER, STRAY] = [...'0123456'] as [
  string,
  string,
  string,
  string,
  string,
  string,
  string,
];
const SPECIAL_KEYS = new Map([
  ['-infinity', LEAST],
  ['-inf', LEAST],
  ['infinity', GREATEST],
  ['inf', GREATEST],
  ['nan', NOT_A_NUMBER],
]);

const NUMBER = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([+-]?\d{1,6}))?$/i;
const TIME = /^(\d{4,6})-(\d\d-\d\d)(?:[ T](\d\d:\d\d)(:\d\d)?(?:\.(\d+))?)?( BC)?$/;
const USUAL_TIME = /^\d{4}-\d\d-\d\d(?: \d\d:\d\d:\d\d(?:\.\d+)?)?$/;
const TIME_DIGITS = [0, 1, 2, 3, 5, 6, 8, 9, 11, 12, 14, 15, 17, 18];
/** Added to an exponent or a year, to make it positive. */
const BIAS = 2 ** 23;
const DIGIT_ZERO = 0x30;

function specialKey(cell: string): string {
  return SPECIAL_KEYS.get(cell.toLowerCase()) ?? STRAY + cell;
}

/** Three characters, which compare as the numbers do. */
function magnitude(number: number): string {
  const biased = BIAS + number;
  return String.fromCharCode(biased >> 16, (biased >> 8) & 0xff, biased & 0xff);
}

function withoutLastZeros(digits: string): string {
  let end = digits.length;
  while (digits.charCodeAt(end - 1) === DIGIT_ZERO) end--;
  return digits.slice(0, end);
}

/** The sign, the power of ten, and the digits. So `1.50`, `1.5` and `15e-1` have one key. */
function numberKey(cell: string): string {
  const found = NUMBER.exec(cell);
  if (!found) return specialKey(cell);
  const whole = found[2] ?? '';
  const digits = withoutLastZeros(whole + (found[3] ?? ''));
  if (digits === '') return ZERO;
  let first = 0;
  while (digits.charCodeAt(first) === DIGIT_ZERO) first++;
  const power = whole.length - first + Number(found[4] ?? 0);
  return (found[1] === '-' ? NEGATIVE : POSITIVE) + magnitude(power) + digits.slice(first);
}

function timeKey(cell: string): string {
  const found = TIME.exec(cell);
  if (!found) return specialKey(cell);
  const [, year, day, minute = '00:00', second = ':00', fraction = '', era] = found;
  const start = POSITIVE + magnitude(era ? -Number(year) : Number(year));
  return start + day + minute + second + withoutLastZeros(fraction);
}

/** Rounding keeps the order of numbers, though it makes close ones equal. */
function numberRank(cell: string): number {
  return isNumber(cell) ? Number(cell) : NaN;
}

/** The digits of the day and the second. */
function timeRank(cell: string): number {
  if (!USUAL_TIME.test(cell)) return NaN;
  let rank = 0;
  for (const at of TIME_DIGITS)
    rank = rank * 10 + (at < cell.length ? cell.charCodeAt(at) - DIGIT_ZERO : 0);
  return rank;
}

function noRank(): number {
  return 0;
}

/** Follows the key of every instant of this day, and precedes the next day's. */
export function endOfDayKey(day: string): string {
  return `${timeKey(day).slice(0, -'00:00:00'.length)}~`;
}

function booleanKey(cell: string): string {
  if (cell === 'false') return ZERO;
  return cell === 'true' ? POSITIVE : STRAY + cell;
}

/** The key is of text that does not fit its column's type. Such text comes after all values. */
export function isStray(key: string): boolean {
  return key[0] === STRAY;
}

/** Neither NaN nor stray text is more or less than a value, so no range holds them. */
export function isComparable(key: string): boolean {
  return key < NOT_A_NUMBER;
}

function byCodeUnits(one: string, other: string): number {
  if (one === other) return 0;
  return one < other ? -1 : 1;
}

function byKeys(one: string, other: string): number {
  const order = byCodeUnits(one, other);
  return one[0] === NEGATIVE && other[0] === NEGATIVE ? -order : order;
}

function negated(guess: Guess): Guess {
  return (cell) => -guess(cell);
}

export function reversed({ rankOf, guessFor, keyOf, compare }: Order): Order {
  return {
    rankOf: negated(rankOf),
    guessFor: guessFor && ((values) => negated(guessFor(values))),
    keyOf,
    compare: (one, other) => compare(other, one),
  };
}

export function orderOf(column: Omit<ResultColumn, 'name'>, locale: string): Order {
  if (isNumeric(column)) return { rankOf: numberRank, keyOf: numberKey, compare: byKeys };
  if (isTime(column)) return { rankOf: timeRank, keyOf: timeKey, compare: byKeys };
  if (column.type === 'boolean') return { rankOf: noRank, keyOf: booleanKey, compare: byKeys };
  // `localeCompare` takes half the time of an `Intl.Collator`.
  const byAlphabet = (one: string, other: string): number =>
    one.localeCompare(other, locale) || byCodeUnits(one, other);
  if (!column.holdsNumbers)
    return { rankOf: noRank, guessFor: textGuess, keyOf: (cell) => cell, compare: byAlphabet };
  return {
    rankOf: noRank,
    keyOf: (cell) => (NUMBER.test(cell) ? numberKey(cell) : STRAY + cell),
    compare: (one, other) => (isStray(one) && isStray(other) ? byAlphabet : byKeys)(one, other),
  };
}
