// The rules of docs/calendars.md, written again with only Date and Intl. It asks of every day
// whether it is due, where the product steps from one due day to the next.

export interface Timing {
  schedule: string;
  scheduleTime: string;
  timeZone: string;
  hours: number[];
  daysOfWeek: number[];
  dayOfWeek: number;
  dayOfMonth: number;
  quarterStartMonth: number;
  workingDay: number | null;
  calendarId: string | null;
  period: string | null;
}

export interface Days {
  weekend: number[];
  country: 'DE' | null;
  holidays: string[];
}

export interface Expected {
  at: number;
  startDate: string;
  endDate: string;
  /** What follows the report's id in the delivery's. */
  id: string;
  /** Its hour, day, week, month or quarter. */
  cycle: string;
}

export const DAY = 86_400_000;
const MINUTE = 60_000;

export const dateOf = (day: number) => new Date(day).toISOString().slice(0, 10);
const weekdayOf = (day: number) => new Date(day).getUTCDay() || 7;
const monthOf = (day: number) => new Date(day).getUTCMonth() + 1;
const firstOfMonth = (day: number, months = 0) =>
  Date.UTC(new Date(day).getUTCFullYear(), monthOf(day) - 1 + months, 1);

/** By Gauss's rule, which holds in this form from 1900 to 2099. */
function easter(year: number): number {
  const d = (19 * (year % 19) + 24) % 30;
  const e = (2 * (year % 4) + 4 * (year % 7) + 6 * d + 5) % 7;
  const isWeekEarlier = e === 6 && (d === 29 || (d === 28 && year % 19 > 10));
  return Date.UTC(year, 2, 22 + d + e - (isWeekEarlier ? 7 : 0));
}

/** From 2018 on. */
function isGermanHoliday(day: number): boolean {
  const sinceEaster = (day - easter(new Date(day).getUTCFullYear())) / DAY;
  const fixed = ['01-01', '05-01', '10-03', '12-25', '12-26'];
  return fixed.includes(dateOf(day).slice(5)) || [-2, 1, 39, 50].includes(sinceEaster);
}

function works({ calendarId }: Timing, days: Days, day: number): boolean {
  if (calendarId === null) return weekdayOf(day) < 6;
  if (days.weekend.includes(weekdayOf(day)) || days.holidays.includes(dateOf(day))) return false;
  return days.country === null || !isGermanHoliday(day);
}

const formats = new Map<string, Intl.DateTimeFormat>();

/** What the zone's clocks show at an instant, read as if it were UTC. */
function wall(at: number, timeZone: string): number {
  const format =
    formats.get(timeZone) ??
    new Intl.DateTimeFormat('sv-SE', { timeZone, dateStyle: 'short', timeStyle: 'medium' });
  formats.set(timeZone, format);
  return Date.parse(`${format.format(at).replace(' ', 'T')}Z`);
}

function instantOf(shown: number, zone: string): number {
  const [before, after] = [shown - DAY, shown + DAY].map((at) => shown - (wall(at, zone) - at));
  const real = [before!, after!].filter((at) => wall(at, zone) === shown);
  return real.length > 0 ? Math.min(...real) : before!;
}

function firstOfQuarter(day: number, { quarterStartMonth }: Timing): number {
  let first = firstOfMonth(day);
  while (monthOf(first) % 3 !== quarterStartMonth % 3) first = firstOfMonth(first, -1);
  return first;
}

function isDue(timing: Timing, days: Days, day: number): boolean {
  const { schedule, workingDay } = timing;
  if (schedule === 'Weekly') return weekdayOf(day) === timing.dayOfWeek;
  if (schedule === 'Hourly' || schedule === 'Daily') {
    const isOpen = timing.calendarId === null || works(timing, days, day);
    return isOpen && timing.daysOfWeek.includes(weekdayOf(day));
  }
  if (schedule === 'Quarterly' && firstOfQuarter(day, timing) !== firstOfMonth(day)) return false;
  let month: number[] = [];
  for (let each = firstOfMonth(day); each < firstOfMonth(day, 1); each += DAY) month.push(each);
  if (workingDay !== null) month = month.filter((each) => works(timing, days, each));
  const nth = workingDay ?? timing.dayOfMonth;
  if (nth < 0) month.reverse();
  return day === month.slice(0, Math.abs(nth)).at(-1);
}

function datesOf(name: string, timing: Timing, days: Days, day: number): [string, string] {
  const eve = day - DAY;
  const monday = day - (weekdayOf(day) - 1) * DAY;
  const quarter = firstOfQuarter(day, timing);
  let worked = eve;
  while (!works(timing, days, worked)) worked -= DAY;
  const spans: Record<string, [number, number]> = {
    today: [day, day],
    previous_day: [eve, eve],
    previous_working_day: [worked, worked],
    seven_days: [day - 7 * DAY, eve],
    previous_week: [monday - 7 * DAY, monday - DAY],
    previous_month: [firstOfMonth(day, -1), firstOfMonth(day) - DAY],
    previous_quarter: [firstOfMonth(quarter, -3), quarter - DAY],
    month_to_date: [firstOfMonth(eve), eve],
    quarter_to_date: [firstOfQuarter(eve, timing), eve],
    year_to_date: [Date.UTC(new Date(eve).getUTCFullYear(), 0, 1), eve],
    last_12_months: [firstOfMonth(day, -12), firstOfMonth(day) - DAY],
  };
  const [first, last] = spans[name]!;
  return [dateOf(first), dateOf(last)];
}

const USUAL: Record<string, string> = {
  Hourly: 'today',
  Daily: 'previous_day',
  Weekly: 'seven_days',
  Monthly: 'previous_month',
  Quarterly: 'previous_quarter',
};

function slotsOn(timing: Timing, days: Days, day: number): Expected[] {
  const { schedule, timeZone } = timing;
  const [hour, minute] = timing.scheduleTime.split(':').map(Number) as [number, number];
  const usual = USUAL[schedule]!;
  const [startDate, endDate] = datesOf(timing.period ?? usual, timing, days, day);
  return (schedule === 'Hourly' ? timing.hours : [hour]).map((each) => {
    const at = instantOf(day + (each * 60 + minute) * MINUTE, timeZone);
    const hourStart = new Date(at - (wall(at, timeZone) % (60 * MINUTE))).toISOString();
    const id =
      schedule === 'Hourly'
        ? `${hourStart.slice(0, 13)}${hourStart.slice(14, 16)}Z`
        : datesOf(usual, timing, days, day).join('_');
    const week = `week after ${datesOf('previous_week', timing, days, day)[1]}`;
    return { at, startDate, endDate, id, cycle: schedule === 'Weekly' ? week : id };
  });
}

/** The slots later than `from`, up to and including `to`. */
export function expectedSlots(timing: Timing, days: Days, from: number, to: number): Expected[] {
  const slots = new Map<string, Expected>();
  for (let day = (Math.floor(from / DAY) - 2) * DAY; day < to + 2 * DAY; day += DAY) {
    if (!isDue(timing, days, day)) continue;
    for (const slot of slotsOn(timing, days, day)) {
      if (slot.at > from && slot.at <= to && !slots.has(slot.id)) slots.set(slot.id, slot);
    }
  }
  return [...slots.values()].sort((a, b) => a.at - b.at);
}
