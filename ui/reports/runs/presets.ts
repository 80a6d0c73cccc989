import { DateTime } from 'luxon';
import { rangeErrors } from '../../../contracts/date-range.ts';
import type { Period } from '../../../contracts/schedule.ts';

/** The periods that count from today, by the names that they have in an address. */
export const PERIOD_LABELS = {
  previous_day: 'Yesterday',
  last_7_days: 'Last 7 days',
  this_month: 'Month to date',
  previous_month: 'Last month',
  previous_quarter: 'Last quarter',
  this_year: 'Year to date',
  last_12_months: 'Last 12 months',
};
export type PeriodName = keyof typeof PERIOD_LABELS;
export const PERIOD_NAMES = Object.keys(PERIOD_LABELS) as PeriodName[];

/** What a report's periods depend on. */
export interface Calendar {
  timeZone: string;
  maxRangeDays: number;
}

function daysOf(name: PeriodName, today: DateTime): [start: DateTime, end: DateTime] {
  const yesterday = today.minus({ days: 1 });
  const month = today.startOf('month');
  const quarter = today.startOf('quarter');
  switch (name) {
    case 'previous_day':
      return [yesterday, yesterday];
    case 'last_7_days':
      return [today.minus({ days: 7 }), yesterday];
    case 'this_month':
      return [month, today];
    case 'previous_month':
      return [month.minus({ months: 1 }), month.minus({ days: 1 })];
    case 'previous_quarter':
      return [quarter.minus({ months: 3 }), quarter.minus({ days: 1 })];
    case 'this_year':
      return [today.startOf('year'), today];
    case 'last_12_months':
      return [month.minus({ months: 12 }), month.minus({ days: 1 })];
  }
}

/** Days are those of the report's time zone, which need not be the browser's. */
export function datesOf(name: PeriodName, zone: string, now = new Date()): Period {
  const [start, end] = daysOf(name, DateTime.fromJSDate(now, { zone }).setLocale('en-US'));
  return { startDate: start.toFormat('yyyy-MM-dd'), endDate: end.toFormat('yyyy-MM-dd') };
}

/** Those that are not too long for the report. */
export function allowedPeriods(report: Calendar, now = new Date()): PeriodName[] {
  return PERIOD_NAMES.filter(
    (name) => Object.keys(rangeErrors(datesOf(name, report.timeZone, now), report)).length === 0,
  );
}

/** Last month, or a shorter one if the report allows no month. */
export function usualPeriod(report: Calendar, now = new Date()): PeriodName {
  const allowed = allowedPeriods(report, now);
  const wanted: PeriodName[] = ['previous_month', 'last_7_days'];
  return wanted.find((name) => allowed.includes(name)) ?? 'previous_day';
}

export function lastMonth(zone: string): Period {
  return datesOf('previous_month', zone);
}
