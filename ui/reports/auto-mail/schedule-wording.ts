import type { PeriodRule } from '../../../contracts/periods.ts';
import { fieldsInUse, type Schedule, USUAL_PERIOD } from '../../../contracts/schedule.ts';

type Timing = Omit<Schedule, 'timeZone'>;

const ENDINGS: Record<string, string> = { one: 'st', two: 'nd', few: 'rd' };
const ordinals = new Intl.PluralRules('en', { type: 'ordinal' });
const lists = new Intl.ListFormat('en-GB');

function ordinal(number: number): string {
  return `${number}${ENDINGS[ordinals.select(number)] ?? 'th'}`;
}

function numbered(labels: string[]): { id: number; name: string }[] {
  return labels.map((name, index) => ({ id: index + 1, name }));
}

export function twoDigits(number: number): string {
  return String(number).padStart(2, '0');
}

export const WEEKDAYS = numbered(
  'Monday Tuesday Wednesday Thursday Friday Saturday Sunday'.split(' '),
);

/** A short month uses its last day, so the 31st is always the last. */
export const MONTH_DAYS = numbered([
  ...Array.from({ length: 30 }, (_, index) => ordinal(index + 1)),
  'Last day',
]);

export const QUARTERS = numbered([
  'Jan, Apr, Jul, Oct',
  'Feb, May, Aug, Nov',
  'Mar, Jun, Sep, Dec',
]);

const QUARTER_MONTHS = [
  'January, April, July and October',
  'February, May, August and November',
  'March, June, September and December',
];

/** Each follows the word "covering". */
export const PERIOD_WORDS: Record<PeriodRule, string> = {
  today: 'the same day',
  previous_day: 'the previous day',
  previous_working_day: 'the previous working day',
  previous_7_days: 'the previous 7 days',
  previous_week: 'the previous week, Monday to Sunday',
  previous_month: 'the previous month',
  previous_quarter: 'the previous quarter',
  month_to_date: 'the month up to the day before',
  quarter_to_date: 'the quarter up to the day before',
  year_to_date: 'the year up to the day before',
  last_12_months: 'the last 12 full months',
};

/** "3rd working day", "last working day" or "2nd last working day". */
export function workingDayWords(nth: number): string {
  if (nth === -1) return 'last working day';
  return nth > 0 ? `${ordinal(nth)} working day` : `${ordinal(-nth)} last working day`;
}

/** Whether these are three or more numbers in a row, and so are better said by their two ends. */
function isRun(numbers: number[]): boolean {
  return numbers.length > 2 && numbers.every((number, at) => number - at === numbers[0]);
}

function weekdayWords(days: number[]): string {
  const names = days.map((day) => WEEKDAYS[day - 1]?.name ?? '');
  return isRun(days) ? `${names[0]} to ${names.at(-1)}` : lists.format(names);
}

/** "at 09:00", "at 15 minutes past" or "from 08:15 to 17:15". */
function timeWords({ schedule, scheduleTime, hours }: Timing): string {
  if (schedule !== 'Hourly') return `at ${scheduleTime}`;
  const minute = Number(scheduleTime.slice(3));
  if (hours.length === 24) {
    return minute === 0 ? 'on the hour' : `at ${minute} minute${minute === 1 ? '' : 's'} past`;
  }
  const times = hours.map((hour) => `${twoDigits(hour)}:${twoDigits(minute)}`);
  return isRun(hours) ? `from ${times[0]} to ${times.at(-1)}` : `at ${lists.format(times)}`;
}

function monthDayWords({ workingDay, dayOfMonth }: Timing): string {
  if (workingDay !== null) return workingDayWords(workingDay);
  return MONTH_DAYS[dayOfMonth - 1]?.name.toLowerCase() ?? '';
}

/** Whether the calendar bears on when the report is due, and not only on its period. */
function isDueByCalendar(timing: Timing): boolean {
  return timing.calendarId !== null && fieldsInUse({ ...timing, period: null }).calendarId;
}

/** The days of an hourly or daily schedule, or `''` for all of them. */
function dayWords(timing: Timing, calendar: string): string {
  const days = timing.daysOfWeek.length === 7 ? '' : weekdayWords(timing.daysOfWeek);
  if (!isDueByCalendar(timing)) return days;
  return days ? `${days}, if a working day${calendar}` : `working days${calendar}`;
}

function coverWords(timing: Timing, calendar: string): string {
  const { schedule, period, quarterStartMonth } = timing;
  const covering = `covering ${PERIOD_WORDS[period ?? USUAL_PERIOD[schedule]]}`;
  if (period === 'previous_working_day' && !isDueByCalendar(timing)) return covering + calendar;
  const isShifted = fieldsInUse(timing).quarterStartMonth && quarterStartMonth !== 1;
  if (schedule === 'Quarterly' || !isShifted) return covering;
  return `${covering} (quarters start in ${QUARTERS[quarterStartMonth - 1]?.name})`;
}

/** What to put after a working day, to say whose it is. */
function calendarWords({ calendarId }: Timing, name = 'by its calendar'): string {
  return calendarId === null ? '' : ` (${name})`;
}

/** For a card: "Monthly on the 1st at 09:00". It names the period only if one was chosen. */
export function describeSchedule(timing: Timing, calendarName?: string): string {
  const calendar = calendarWords(timing, calendarName);
  const whose = isDueByCalendar(timing) ? calendar : '';
  const days = dayWords(timing, calendar);
  const quarters = QUARTERS[timing.quarterStartMonth - 1]?.name;
  const when = {
    Hourly: days && ` on ${days}`,
    Daily: days && ` on ${days}`,
    Weekly: ` on ${weekdayWords([timing.dayOfWeek])}`,
    Monthly: ` on the ${monthDayWords(timing)}${whose}`,
    Quarterly: ` on the ${monthDayWords(timing)} of ${quarters}${whose}`,
  };
  const due = `${timing.schedule}${when[timing.schedule]} ${timeWords(timing)}`;
  return timing.period === null ? due : `${due}, ${coverWords(timing, calendar)}`;
}

/** "On the 3rd working day of every month (Germany) at 09:00, covering the previous month". */
export function scheduleSentence(timing: Timing, calendarName?: string): string {
  const calendar = calendarWords(timing, calendarName);
  const whose = isDueByCalendar(timing) ? calendar : '';
  const days = dayWords(timing, calendar);
  const time = timeWords(timing);
  const daily = `${days ? `On ${days}` : 'Every day'} ${time}`;
  const isEachHour = isRun(timing.hours);
  const months = QUARTER_MONTHS[timing.quarterStartMonth - 1];
  const due = {
    Hourly: isEachHour ? `Every hour ${time}${days && ` on ${days}`}` : daily,
    Daily: daily,
    Weekly: `Every ${weekdayWords([timing.dayOfWeek])} ${time}`,
    Monthly: `On the ${monthDayWords(timing)} of every month${whose} ${time}`,
    Quarterly: `On the ${monthDayWords(timing)} of ${months}${whose} ${time}`,
  };
  return `${due[timing.schedule]}, ${coverWords(timing, calendar)}`;
}
