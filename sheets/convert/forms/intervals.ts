import { INTERVAL_UNITS, type IntervalUnit, type TableColumn } from '../../../contracts/tables.ts';
import type { Outcome, Reading } from '../reading.ts';
import { clockText, fitSeconds, HOUR, MINUTE } from './clock.ts';
import { type Interval, parseInterval } from './interval-text.ts';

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
