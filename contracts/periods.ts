// The dates that a report covers, given the day on which it is due.
import type { DateTime } from 'luxon';
import { z } from 'zod';
import { isoDate } from './fields.ts';
import { workingDayBefore, type WorkingDays } from './working-days.ts';

export const period = z.object({ startDate: isoDate, endDate: isoDate });
export type Period = z.infer<typeof period>;

const NAMES = [
  'today',
  'previous_day',
  'previous_working_day',
  'previous_week',
  'previous_month',
  'previous_quarter',
  'month_to_date',
  'quarter_to_date',
  'year_to_date',
  'last_12_months',
] as const;

export const periodName = z.enum(NAMES, { error: `Period must be one of ${NAMES.join(', ')}` });
export type PeriodName = z.infer<typeof periodName>;

/** A weekly report's own period cannot be chosen by name. */
export type PeriodRule = PeriodName | 'previous_7_days';

/** The first day of the quarter that holds `day`. */
export function quarterStart(day: DateTime, quarterStartMonth: number): DateTime {
  return day.startOf('month').minus({ months: (day.month - quarterStartMonth + 12) % 3 });
}

export function dateOf(day: DateTime): string {
  return day.toISODate() ?? '';
}

function between(first: DateTime, last: DateTime): Period {
  return { startDate: dateOf(first), endDate: dateOf(last) };
}

function before(next: DateTime, length: { days: number } | { months: number }): Period {
  return between(next.minus(length), next.minus({ days: 1 }));
}

/** The periods that need no calendar. */
export function plainPeriodOn(
  day: DateTime,
  rule: Exclude<PeriodRule, 'previous_working_day'>,
  quarterStartMonth: number,
): Period {
  const eve = day.minus({ days: 1 });
  switch (rule) {
    case 'today':
      return between(day, day);
    case 'previous_day':
      return between(eve, eve);
    case 'previous_7_days':
      return before(day, { days: 7 });
    case 'previous_week':
      return before(day.startOf('week'), { days: 7 });
    case 'previous_month':
      return before(day.startOf('month'), { months: 1 });
    case 'previous_quarter':
      return before(quarterStart(day, quarterStartMonth), { months: 3 });
    case 'last_12_months':
      return before(day.startOf('month'), { months: 12 });
    case 'month_to_date':
      return between(eve.startOf('month'), eve);
    case 'quarter_to_date':
      return between(quarterStart(eve, quarterStartMonth), eve);
    case 'year_to_date':
      return between(eve.startOf('year'), eve);
  }
}

/** `null` if it is the previous working day, and there is none. */
export function periodOn(
  day: DateTime,
  rule: PeriodRule,
  quarterStartMonth: number,
  works: WorkingDays,
): Period | null {
  if (rule !== 'previous_working_day') return plainPeriodOn(day, rule, quarterStartMonth);
  const previous = workingDayBefore(day, works);
  return previous && between(previous, previous);
}
