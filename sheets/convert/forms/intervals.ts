import { INTERVAL_UNITS, type IntervalUnit, type TableColumn } from '../../../contracts/tables.ts';
import type { Outcome, Reading } from '../reading.ts';
import { clockText, DAY, fitSeconds, HOUR, MINUTE, parseClock, SECOND } from './clock.ts';
import { tokensOf } from './tokens.ts';

/** A month has no fixed number of days, nor a day of hours, so the three are kept apart. */
interface Interval {
  months: bigint;
  days: bigint;
  time: bigint;
}

const LONGEST = 200;
/** By a unit's names: the part of an interval that it counts, and how much of that one is. */
const UNITS: [RegExp, keyof Interval, bigint][] = [
  [/^(?:millenni(?:um|a)|mils?)$/, 'months', 12_000n],
  [/^centur(?:y|ies)$/, 'months', 1200n],
  [/^decades?$/, 'months', 120n],
  [/^(?:y|yrs?|years?)$/, 'months', 12n],
  [/^(?:mons?|months?)$/, 'months', 1n],
  [/^(?:w|weeks?)$/, 'days', 7n],
  [/^(?:d|days?)$/, 'days', 1n],
  [/^(?:h|hrs?|hours?)$/, 'time', HOUR],
  [/^(?:mins?|minutes?)$/, 'time', MINUTE],
  [/^(?:s|secs?|seconds?)$/, 'time', SECOND],
  [/^(?:ms|msecs?|milliseconds?)$/, 'time', 1_000_000n],
  [/^(?:us|usecs?|microseconds?)$/, 'time', 1000n],
];
const TERM = /[+-]?(?:\d+:[\d:.]+|\d*\.?\d+ ?[a-z]+)(?:,? |$|(?<=[a-z]))/gy;
const QUANTITY = /^(\d*)(?:\.(\d+))? ?([a-z]+)$/;

/** Spells out the notations that have no unit words, or that use `m` for two units. */
function inWords(text: string, units: readonly IntervalUnit[]): string {
  const [, days, time = ''] = /^p(?=.)([^t]*)(?:t(.+))?$/.exec(text) ?? [];
  if (days !== undefined) {
    // In ISO 8601 each part has its own sign.
    const words = days.replaceAll('m', 'mon') + time.replaceAll('m', 'min');
    return words.replace(/(?<=[a-z])(?=\d)/g, '+');
  }
  if (text === '0') return '0 s';
  if (units.length === 1 && /^[+-]?[\d.]+$/.test(text)) return `${text} ${units[0]}`;
  if (units.join() === 'year,month') return text.replace(/^(\d+)-(\d|1[01])$/, '$1 y $2 mon');
  if (units.join() === 'minute,second') {
    return text.replace(/^([+-]?)(\d+):([0-5]\d(?:\.\d+)?)$/, (_, sign: string, min, sec) => {
      return `${sign}${min} min ${sign}${sec} s`;
    });
  }
  // Alone, `m` could be months. Beside hours or seconds it is minutes.
  return text
    .replace(/(\d ?(?:h|hrs?|hours?) ?\d+ ?)m(?![a-z])/, '$1min')
    .replace(/(\d ?)m(?= ?[\d.]+ ?s)/, '$1min')
    .replace(/^(\d+)-(\d|1[01]) (?=\d+ \d+:)/, '$1 y $2 mon ')
    .replace(/(?<=^|mon )(\d+) (?=\d+:)/, '$1 d ');
}

/** One unsigned term, such as `1.5 hours` or `01:30`, if it comes to whole months and nanoseconds. */
function parseTerm(text: string): Partial<Interval> | undefined {
  const clock = parseClock(text);
  if (clock !== undefined) return { time: clock };
  const [, whole = '', fraction = '', name = ''] = QUANTITY.exec(text) ?? [];
  const [, part, size] = UNITS.find(([names]) => names.test(name)) ?? [];
  if (!part || !size) return undefined;
  const divisor = 10n ** BigInt(fraction.length);
  const amount = BigInt(whole + fraction) * size * (part === 'days' ? DAY : 1n);
  if (amount % divisor !== 0n) return undefined;
  const exact = amount / divisor;
  return part === 'days' ? { days: exact / DAY, time: exact % DAY } : { [part]: exact };
}

/** Reads `1 day 02:30:00`, `1h 30m` or `P1DT2H`. `units` are those that the column is declared with. */
function parseInterval(written: string, units: readonly IntervalUnit[]): Interval | undefined {
  if (written.length > LONGEST) return undefined;
  const tidied = written.toLowerCase().replace(/\s+/g, ' ').trim().replace(/^@ ?/, '');
  const direction = tidied.endsWith(' ago') ? -1n : 1n;
  const terms = tokensOf(inWords(tidied.replace(/ ago$/, ''), units), TERM);
  if (!terms?.length) return undefined;
  // Databases disagree on whether the minus of `-1 day 02:00` reaches the hours.
  const signed = terms.filter((term) => /^[+-]/.test(term));
  if (terms.length > 1 && signed.length === 1 && terms[0]?.startsWith('-')) return undefined;

  const total: Interval = { months: 0n, days: 0n, time: 0n };
  for (const term of terms) {
    const parsed = parseTerm(term.replace(/^[+-]|,? $/g, ''));
    if (!parsed) return undefined;
    const sign = term.startsWith('-') ? -direction : direction;
    total.months += sign * (parsed.months ?? 0n);
    total.days += sign * (parsed.days ?? 0n);
    total.time += sign * (parsed.time ?? 0n);
  }
  return total;
}

/** By a column's smallest unit: whether an interval has something below it, which would be dropped. */
const IS_FINER: Record<IntervalUnit, (interval: Interval) => boolean> = {
  year: ({ months, days, time }) => months % 12n !== 0n || days !== 0n || time !== 0n,
  month: ({ days, time }) => days !== 0n || time !== 0n,
  day: ({ time }) => time !== 0n,
  hour: ({ time }) => time % HOUR !== 0n,
  minute: ({ time }) => time % MINUTE !== 0n,
  second: () => false,
};

/** After a minus, every term has its sign. */
function intervalText({ months, days, time }: Interval): string {
  const counts = { year: months / 12n, mon: months % 12n, day: days };
  const terms = Object.entries(counts)
    .filter(([, count]) => count !== 0n)
    .map(([unit, count]) => `${count} ${unit}${count === 1n ? '' : 's'}`);
  if (time !== 0n || terms.length === 0) terms.push(clockText(time));
  const joined = terms.join(' ');
  return joined.includes('-') ? joined.replace(/ (?=\d)/g, ' +') : joined;
}

export function convertInterval(text: string, column: TableColumn, reading: Reading): Outcome {
  const { units = INTERVAL_UNITS, scale = 0 } = column;
  if (reading.decimalMark === ',' && /(?<![\d:])[1-9]\d{0,2}\.\d{3}(?!\d)/.test(text)) {
    return { reason: 'has a point that could be a thousands mark' };
  }
  const interval = parseInterval(text, units);
  if (!interval)
    return { reason: 'is not a length of time such as 1:30:00, 90 min or 2 days 4 hours' };
  const smallest = units.at(-1) ?? 'second';
  if (IS_FINER[smallest](interval)) return { reason: `is not a whole number of ${smallest}s` };
  const time = fitSeconds(interval.time, scale, reading);
  return typeof time === 'bigint' ? intervalText({ ...interval, time }) : time;
}
