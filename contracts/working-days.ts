// Counting working days. A day is held as midnight UTC, where no clock change disturbs arithmetic.
import type { DateTime } from 'luxon';

/** Tells whether a day is a working day. */
export type WorkingDays = (day: DateTime) => boolean;

export const MONDAY_TO_FRIDAY: WorkingDays = (day) => day.weekday <= 5;

/** A calendar can leave a schedule no day at all, so every search for one ends after this long. */
export const SEARCHED_YEARS = 2;

/**
 * The month's `nth` working day, counted from its end if negative. A month with too few gives the
 * one at which the count ends, and a month with none gives `null`.
 */
export function nthWorkingDay(month: DateTime, nth: number, works: WorkingDays): DateTime | null {
  const length = month.endOf('month').day;
  let found: DateTime | null = null;
  for (let passed = 0, counted = 0; passed < length && counted < Math.abs(nth); passed++) {
    const day = month.set({ day: nth > 0 ? 1 + passed : length - passed });
    if (!works(day)) continue;
    found = day;
    counted++;
  }
  return found;
}

export function workingDayBefore(day: DateTime, works: WorkingDays): DateTime | null {
  const earliest = day.minus({ years: SEARCHED_YEARS });
  for (let each = day.minus({ days: 1 }); each >= earliest; each = each.minus({ days: 1 })) {
    if (works(each)) return each;
  }
  return null;
}
