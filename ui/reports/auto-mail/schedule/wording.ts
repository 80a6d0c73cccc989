import type { Schedule } from '../../../../contracts/schedule.ts';
import type { Choice } from '../../../components/Options.tsx';

const ENDINGS: Record<string, string> = { one: 'st', two: 'nd', few: 'rd' };
const ordinals = new Intl.PluralRules('en', { type: 'ordinal' });

function numbered(labels: string[]): Choice[] {
  return labels.map((label, index) => ({ value: index + 1, label }));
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
  const day = MONTH_DAYS[schedule.dayOfMonth - 1]?.label.toLowerCase();
  const when = {
    Daily: '',
    Weekly: ` on ${WEEKDAYS[schedule.dayOfWeek - 1]?.label}`,
    Monthly: ` on the ${day}`,
    Quarterly: ` on the ${day} of ${QUARTERS[schedule.quarterStartMonth - 1]?.label}`,
  };
  return `${schedule.schedule}${when[schedule.schedule]} at ${schedule.scheduleTime}`;
}
