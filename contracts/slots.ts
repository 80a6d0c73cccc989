// When a schedule is due, and which dates it then covers.
import { type DateTime, IANAZone } from 'luxon';
import { dateOf, type Period, periodOn, plainPeriodOn, quarterStart } from './periods.ts';
import { type Cycle, type DueSlot, type Schedule, USUAL_PERIOD, USUAL_TIMING } from './schedule.ts';
import { hourlyOn, instantOn, localDay } from './wall-clock.ts';
import {
  MONDAY_TO_FRIDAY,
  nthWorkingDay,
  SEARCHED_YEARS,
  type WorkingDays,
} from './working-days.ts';

const STEP = {
  Hourly: { days: 1 },
  Daily: { days: 1 },
  Weekly: { days: 7 },
  Monthly: { months: 1 },
  Quarterly: { months: 3 },
};

/** The first day of the day, week, month or quarter that holds `day`. */
function stepStart({ schedule, quarterStartMonth }: Schedule, day: DateTime): DateTime {
  if (schedule === 'Quarterly') return quarterStart(day, quarterStartMonth);
  if (schedule === 'Monthly') return day.startOf('month');
  return schedule === 'Weekly' ? day.startOf('week') : day;
}

/** The day on which the report is due in the day, week, month or quarter that begins at `start`. */
function dueDay(schedule: Schedule, start: DateTime, works: WorkingDays): DateTime | null {
  const { dayOfWeek, daysOfWeek, dayOfMonth, workingDay, calendarId } = schedule;
  switch (schedule.schedule) {
    case 'Hourly':
    case 'Daily':
      if (!daysOfWeek.includes(start.weekday)) return null;
      return calendarId === null || works(start) ? start : null;
    case 'Weekly':
      return start.plus({ days: dayOfWeek - 1 });
    default:
      if (workingDay !== null) return nthWorkingDay(start, workingDay, works);
      return start.set({ day: Math.min(dayOfMonth, start.endOf('month').day) });
  }
}

function cycleName({ schedule, quarterStartMonth }: Schedule, day: DateTime): string {
  const { startDate, endDate } = plainPeriodOn(day, USUAL_PERIOD[schedule], quarterStartMonth);
  return `${startDate}_${endDate}`;
}

/**
 * A week is named after the 7 days before its due day. Moving that day gives a report new dates,
 * which are sent. With a chosen period it need not, so then all seven names count.
 */
function aliasesOf(schedule: Schedule, start: DateTime): string[] {
  if (schedule.schedule !== 'Weekly' || schedule.period === null) return [];
  return USUAL_TIMING.daysOfWeek
    .filter((weekday) => weekday !== schedule.dayOfWeek)
    .map((weekday) => cycleName(schedule, start.plus({ days: weekday - 1 })));
}

/** The times of one due day, in order, each with its cycle. */
function timesOn(schedule: Schedule, day: DateTime): { at: number; cycle: Cycle }[] {
  const [hour = 0, minute = 0] = schedule.scheduleTime.split(':').map(Number);
  const start = stepStart(schedule, day);
  const eve = dateOf(start.minus({ days: 1 }));
  if (schedule.schedule !== 'Hourly') {
    const cycle = { name: cycleName(schedule, day), aliases: aliasesOf(schedule, start), eve };
    return [{ at: instantOn(day, hour, minute, schedule.timeZone), cycle }];
  }
  return hourlyOn(day, schedule.hours, minute, schedule.timeZone).map(({ at, hourStart }) => {
    // In UTC, so that a change of zone neither repeats an hour nor passes one over.
    const name = `${new Date(hourStart).toISOString().slice(0, 16).replace(':', '')}Z`;
    return { at, cycle: { name, aliases: [], eve } };
  });
}

function periodOf(schedule: Schedule, day: DateTime, works: WorkingDays): Period | null {
  const rule = schedule.period ?? USUAL_PERIOD[schedule.schedule];
  return periodOn(day, rule, schedule.quarterStartMonth, works);
}

/**
 * Every slot later than `from`, in order. `works` is the schedule's calendar, if it has one. The
 * slots end only if that leaves none for `SEARCHED_YEARS`, counted from `searchPast` at the earliest.
 */
export function* slotsAfter(
  schedule: Schedule,
  from: string,
  works = MONDAY_TO_FRIDAY,
  searchPast = from,
): Generator<DueSlot, undefined> {
  // The arithmetic below would never end.
  if (!IANAZone.create(schedule.timeZone).isValid)
    throw new Error(`Unknown time zone ${schedule.timeZone}`);
  const searchedMs = SEARCHED_YEARS * 366 * 86_400_000;
  let latest = Date.parse(from);
  // Starts a day early, because a clock change can push a slot past midnight.
  let start = stepStart(schedule, localDay(from, schedule.timeZone).minus({ days: 1 }));
  while (start.toMillis() <= Math.max(latest, Date.parse(searchPast)) + searchedMs) {
    const day = dueDay(schedule, start, works);
    start = start.plus(STEP[schedule.schedule]);
    if (!day) continue;
    let dates: Period | null = null;
    for (const { at, cycle } of timesOn(schedule, day)) {
      // Two days that a zone makes one are both sent, since their dates differ. Two hours are not.
      if (at <= (schedule.schedule === 'Hourly' ? latest : Date.parse(from))) continue;
      dates ??= periodOf(schedule, day, works);
      if (!dates) return;
      latest = at;
      yield { at: new Date(at).toISOString(), ...dates, cycle };
    }
  }
}

/** The period that Run Now covers at an instant. */
export function periodAt(schedule: Schedule, at: string, works: WorkingDays): Period | null {
  return periodOf(schedule, localDay(at, schedule.timeZone), works);
}

/** The same, for a schedule that has no calendar. */
export function periodEndedBy(schedule: Schedule, at: string): Period {
  return periodAt(schedule, at, MONDAY_TO_FRIDAY) as Period;
}
