// How a number is shown when its column has no format.
import type { ResultColumn } from '../contracts/rows.ts';
import { Exact, isNumber, writtenDecimals } from './numbers.ts';

const MOST_STORED_DECIMALS = 10;
/** Below this, a value beside whole amounts is what is left of a sum of floats. */
export const NOISE = 1e-9;

const LABEL_WORD =
  /^(\w*id|ids|no|nr|num|number|account|acct|konto|\w*code|key|zip|plz|phone|sku|ean|ref|reference)$/;
const TIME_WORD = /^(year|yr|fy|jahr|année|año|period|month|quarter|week|day|date|yyyymm\w*)$/;
/** As in 11, 2026, 202611 or 20261130. The values of `sales_last_year` do not all look so. */
const TIME_NUMBER = /^(\d{1,2}|(19|20)\d{2,6})$/;
const LABEL_NAME =
  /^(invoice|order|customer|product|employee|supplier|vendor|document|item|cost cent(re|er))$/;
const COUNT_NAME = /^(no|nr|num|number) /;

export function wordsOf(name: string): string {
  const spaced = name.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2').replace(/[^\p{L}\p{N}]+/gu, ' ');
  return spaced.trim().toLowerCase();
}

/** Whether a column's numbers name something, as a year or an id does, and measure nothing. */
export function isLabel({ name, scale }: ResultColumn, sample: string[]): boolean {
  if (scale || !sample.every((cell) => /^-?\d+$/.test(cell))) return false;
  const words = wordsOf(name);
  const last = words.split(' ').at(-1) ?? '';
  if (COUNT_NAME.test(words) || /(paid|valid|void|bid)$/.test(last)) return false;
  if (LABEL_WORD.test(last) || LABEL_NAME.test(words) || words.startsWith('id ')) return true;
  if (/^(fiscal |calendar )?year$/.test(words)) return true;
  const form = TIME_WORD.test(last) ? TIME_NUMBER : /^(19|20)\d\d$/;
  return sample.length > 0 && sample.every((cell) => form.test(cell));
}

function patternOf(whole: string, decimals: number): string {
  return decimals > 0 ? `${whole}.${'0'.repeat(decimals)}` : whole;
}

/** What a column's values are like. */
export interface Spread {
  /** The most decimals that any has, with and without the zeros that end it. */
  written: number;
  needed: number;
  /** Without its sign. */
  largest: number;
}

/** A rate may be stored with ten decimals. An average, or a sum of floats, fills all the digits there are. */
function areStored({ needed, largest }: Spread): boolean {
  return needed <= 6 || (needed <= MOST_STORED_DECIMALS && largest < 10 ** (12 - needed));
}

/** Stored values keep all their decimals. Computed ones show two, or four if they are all below 1. */
export function usualDecimals({ scale }: ResultColumn, spread: Spread): number {
  const { written, needed, largest } = spread;
  const isStored = areStored(spread);
  if (scale !== undefined && scale <= MOST_STORED_DECIMALS)
    return Math.max(scale, isStored ? needed : 2);
  if (!isStored) return largest < 1 ? 4 : 2;
  if (written === 0) return 0;
  return Math.max(written <= 6 ? written : needed, 2);
}

export function spreadOf(sample: string[]): Spread {
  const numbers = sample.filter(isNumber);
  const most = (of: (cell: string) => number): number => Math.max(0, ...numbers.map(of));
  return {
    written: most(writtenDecimals),
    needed: most((cell) => new Exact(cell).decimalPlaces()),
    largest: most((cell) => Math.abs(Number(cell))),
  };
}

/** Chooses a format for each value of a column, from the spread of its first values. */
export function defaultFormats(
  column: ResultColumn,
  spread: Spread,
  isGrouped: boolean,
): (cell: string) => string {
  const whole = isGrouped ? '#,##0' : '0';
  const usual = usualDecimals(column, spread);

  return (cell) => {
    if (!isNumber(cell)) return whole;
    const value = new Exact(cell).abs();
    const needed = value.decimalPlaces();
    if (needed <= usual) return patternOf(whole, usual);
    // A later value may have more decimals than the first ones had.
    if (areStored(spread) && areStored({ written: needed, needed, largest: value.toNumber() }))
      return patternOf(whole, needed);
    const decimals = Math.max(usual, 2);
    if (value.lt(NOISE)) return spread.largest < 1 ? '0.00E+00' : patternOf(whole, decimals);
    // Rounding must leave a small value more than one digit.
    const isSmall = value.e < 1 - decimals;
    return patternOf(whole, isSmall ? Math.min(needed, 2 - value.e) : decimals);
  };
}
