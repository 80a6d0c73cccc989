import type { Schedule } from '../../../contracts/schedule.ts';

const ENDINGS: Record<string, string> = { one: 'st', two: 'nd', few: 'rd' };
const ordinals = new Intl.PluralRules('en', { type: 'ordinal' });

function numbered(labels: string[]): { id: number; name: string }[] {
  return labels.map((name, index) => ({ id: index + 1, name }));
}

export const WEEKDAYS = numbered(
  'Monday Tuesday Wednesday Thursday Friday Saturday Sunday'.split(' '),
);

/** A short month uses its last day, so the 31st is always the last. */
export const MONTH_DAYS = numbered([
  ...Array.from({ length: 30 }, (_, i) => `${i + 1}${ENDINGS[ordinals.select(i + 1)] ?? 'th'}`),
  'Last day',
]);

export const QUARTERS = numbered([
  'Jan, Apr, Jul, Oct',
  'Feb, May, Aug, Nov',
  'Mar, Jun, Sep, Dec',
]);

/** "Monthly on the 1st at 09:00". */
export function describeSchedule(schedule: Omit<Schedule, 'timeZone'>): string {
  const day = MONTH_DAYS[schedule.dayOfMonth - 1]?.name.toLowerCase();
  const when = {
    Daily: '',
    Weekly: ` on ${WEEKDAYS[schedule.dayOfWeek - 1]?.name}`,
    Monthly: ` on the ${day}`,
    Quarterly: ` on the ${day} of ${QUARTERS[schedule.quarterStartMonth - 1]?.name}`,
  };
  return `${schedule.schedule}${when[schedule.schedule]} at ${schedule.scheduleTime}`;
}
