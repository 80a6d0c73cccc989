import { DateTime } from 'luxon';
import type { Period } from '../../../contracts/schedule.ts';

interface Preset extends Period {
  label: string;
}

function preset(label: string, start: DateTime, end: DateTime): Preset {
  return { label, startDate: start.toFormat('yyyy-MM-dd'), endDate: end.toFormat('yyyy-MM-dd') };
}

function last(unit: 'month' | 'quarter', today: DateTime): Preset {
  const end = today.startOf(unit).minus({ days: 1 });
  return preset(`Last ${unit}`, end.startOf(unit), end);
}

/** Days are those of the report's time zone, which need not be the browser's. */
function todayIn(zone: string, now: Date): DateTime {
  return DateTime.fromJSDate(now, { zone }).setLocale('en-US');
}

export function rangePresets(zone: string, now = new Date()): Preset[] {
  const today = todayIn(zone, now);
  const yesterday = today.minus({ days: 1 });
  return [
    preset('Yesterday', yesterday, yesterday),
    preset('Last 7 days', today.minus({ days: 7 }), yesterday),
    preset('Month to date', today.startOf('month'), today),
    last('month', today),
    last('quarter', today),
    preset('Year to date', today.startOf('year'), today),
  ];
}

export function lastMonth(zone: string): Period {
  const { startDate, endDate } = last('month', todayIn(zone, new Date()));
  return { startDate, endDate };
}
