import { DateTime } from 'luxon';
import type { CalendarDefinition, CalendarPreview } from '../../contracts/calendars.ts';
import { daysOff } from './holidays.ts';
import { checkPlace } from './places.ts';

/** A year of a calendar that may not be saved yet, for an admin to check. */
export async function previewYear(
  draft: Omit<CalendarDefinition, 'name'>,
  year: number,
): Promise<CalendarPreview> {
  await checkPlace(draft);
  const off = await daysOff(draft, year);
  const dates = new Set(off.map(({ date }) => date));
  const isWeekend = (day: DateTime): boolean => draft.weekend.includes(day.weekday);

  let workingDays = 0;
  for (let day = DateTime.utc(year); day.year === year; day = day.plus({ days: 1 }))
    if (!isWeekend(day) && !dates.has(day.toFormat('yyyy-MM-dd'))) workingDays += 1;

  return {
    daysOff: off.map(({ date, name }) => {
      return { date, name, onWeekend: isWeekend(DateTime.fromISO(date, { zone: 'utc' })) };
    }),
    workingDays,
  };
}
