import { type DateTime, IANAZone } from 'luxon';
import { z } from 'zod';
import { instant, instantInput, isId } from './fields.ts';
import {
  dateOf,
  type Period,
  period,
  periodName,
  periodOn,
  type PeriodRule,
  plainPeriodOn,
  quarterStart,
} from './periods.ts';
import { timeZone } from './time-zones.ts';
import { hourlyOn, instantOn, localDay } from './wall-clock.ts';
import {
  MONDAY_TO_FRIDAY,
  nthWorkingDay,
  SEARCHED_YEARS,
  type WorkingDays,
} from './working-days.ts';

export { type Period, period } from './periods.ts';

/** A year of holidays takes time to work out, so a preview with a calendar has these bounds. */
export const CALENDAR_PREVIEW = { firstYear: 1970, lastYear: 2199, yearsAhead: 10 };

export const scheduleMessages = {
  badHour: 'An hour is a whole number from 0 to 23',
  noHours: 'Choose at least one hour',
  badWeekday: 'A day of the week is a number from 1 (Monday) to 7 (Sunday)',
  noWeekdays: 'Choose at least one day of the week',
  badWorkingDay: "Working day must be 1 to 31, or -1 to -31 to count from the month's end",
  unknownCalendar: 'This calendar does not exist',
  noDay: `This calendar leaves the schedule no day to run on in the next ${SEARCHED_YEARS} years`,
  noWorkingDayBefore: `The report's calendar has no working day in the last ${SEARCHED_YEARS} years. Give the dates.`,
  outsideCalendar: `With a calendar, from must lie in the years ${CALENDAR_PREVIEW.firstYear} to ${CALENDAR_PREVIEW.lastYear}`,
};

export const frequency = z.enum(['Hourly', 'Daily', 'Weekly', 'Monthly', 'Quarterly'], {
  error: 'Schedule must be Hourly, Daily, Weekly, Monthly or Quarterly',
});
export type Frequency = z.infer<typeof frequency>;

/** Kept in order and without repeats, so that the same choice is never taken for an edit. */
function someOf(least: number, most: number, bad: string, none: string): z.ZodArray<z.ZodInt> {
  return z
    .array(z.int(bad).min(least, bad).max(most, bad))
    .min(1, none)
    .overwrite((numbers) => [...new Set(numbers)].sort((a, b) => a - b));
}

const { badHour, noHours, badWeekday, noWeekdays, badWorkingDay } = scheduleMessages;

export const scheduleFields = z.object({
  schedule: frequency,
  /** Hourly uses only its minute. */
  scheduleTime: z
    .string()
    .regex(/^([01]\d|2[0-3]):[0-5]\d$/, 'Schedule time must be HH:MM, such as 09:00'),
  /** Weekly. 1 is Monday. */
  dayOfWeek: z.number().int().min(1).max(7),
  /** Monthly and Quarterly. A short month uses its last day, so 31 means "the last day". */
  dayOfMonth: z.number().int().min(1).max(31),
  /** Quarterly, and periods of a quarter. Quarters start in this month and every third after. */
  quarterStartMonth: z.number().int().min(1).max(3),
  /** Hourly. */
  hours: someOf(0, 23, badHour, noHours),
  /** Hourly and Daily. */
  daysOfWeek: someOf(1, 7, badWeekday, noWeekdays),
  /** Monthly and Quarterly, in place of `dayOfMonth`. A negative one counts from the end. */
  workingDay: z
    .int(badWorkingDay)
    .min(-31, badWorkingDay)
    .max(31, badWorkingDay)
    .refine((nth) => nth !== 0, badWorkingDay)
    .nullable(),
  /** Without one, the working days are Monday to Friday, and Hourly and Daily run on others too. */
  calendarId: z.string().refine(isId, scheduleMessages.unknownCalendar).nullable(),
  /** `null` is the frequency's own. */
  period: periodName.nullable(),
  timeZone,
});
export type Schedule = z.infer<typeof scheduleFields>;

/** As a report's events hold it. */
export const storedSchedule = scheduleFields
  .omit({ timeZone: true })
  .extend({ scheduleTime: z.string() });

/** What the first release's schedules did not have. */
export const USUAL_TIMING = {
  hours: Array.from({ length: 24 }, (_, hour) => hour),
  daysOfWeek: [1, 2, 3, 4, 5, 6, 7],
  workingDay: null,
  calendarId: null,
  period: null,
};

export const SCHEDULE_DEFAULTS = {
  ...USUAL_TIMING,
  scheduleTime: '09:00',
  dayOfWeek: 1,
  dayOfMonth: 1,
  quarterStartMonth: 1,
};

/** The fields that a request may leave out, as a mask for `partial`. */
export const DEFAULTED_FIELDS = {
  scheduleTime: true,
  dayOfWeek: true,
  dayOfMonth: true,
  quarterStartMonth: true,
  hours: true,
  daysOfWeek: true,
  workingDay: true,
  calendarId: true,
  period: true,
} as const;

type OptionalField = Exclude<keyof typeof DEFAULTED_FIELDS, 'scheduleTime' | 'period'>;

/** The fields that a schedule uses. The others are ignored, whatever they hold. */
export function fieldsInUse({
  schedule,
  workingDay,
  period,
}: Partial<Record<keyof Schedule, unknown>>): Record<OptionalField, boolean> {
  const byDay = schedule === 'Hourly' || schedule === 'Daily';
  const byMonth = schedule === 'Monthly' || schedule === 'Quarterly';
  const byWorkingDay = byMonth && workingDay !== null && workingDay !== undefined;
  const coversQuarter = period === 'previous_quarter' || period === 'quarter_to_date';
  return {
    hours: schedule === 'Hourly',
    daysOfWeek: byDay,
    dayOfWeek: schedule === 'Weekly',
    dayOfMonth: byMonth && !byWorkingDay,
    workingDay: byMonth,
    quarterStartMonth: schedule === 'Quarterly' || coversQuarter,
    calendarId: byDay || byWorkingDay || period === 'previous_working_day',
  };
}

/** Puts the defaults in place of fields that are empty or that the schedule does not use. */
export function withDayDefaults(input: unknown): unknown {
  if (typeof input !== 'object' || input === null) return input;
  const fields: Record<string, unknown> = { ...input };
  const inUse: Record<string, boolean> = {
    scheduleTime: true,
    period: true,
    ...fieldsInUse(fields),
  };
  for (const [field, usual] of Object.entries(SCHEDULE_DEFAULTS)) {
    fields[field] = (inUse[field] ? fields[field] : undefined) ?? usual;
  }
  return fields;
}

/** A moment at which a report is due, and the period that it then covers. */
export const slot = period.extend({ at: instant });
export type Slot = z.infer<typeof slot>;

/** The hour, day, week, month or quarter in which a report goes out once. */
export interface Cycle {
  /** Stored in delivery ids for ever. But for an hour, it is the frequency's own period. */
  name: string;
  /** The names that this same cycle has under other schedules. */
  aliases: string[];
  /** The day before it begins. Until that date has come in UTC, it has begun in no zone. */
  eve: string;
}

export type DueSlot = Slot & { cycle: Cycle };

export function withoutCycle({ at, startDate, endDate }: Slot): Slot {
  return { at, startDate, endDate };
}

export const schedulePreviewRequest = z.preprocess(
  withDayDefaults,
  scheduleFields.extend({
    timeZone: timeZone.optional(),
    from: instantInput
      .refine((at) => at >= '1900' && at < '9000', {
        params: { cause: 'must lie between the years 1900 and 9000' },
      })
      .optional(),
    count: z.number().int().min(1).max(1000).default(5),
    /** The report that would get this schedule. A cycle that it has had is not sent again. */
    reportId: z.string().max(200).optional(),
  }),
);
export const schedulePreview = z.object({
  runs: z.array(slot),
  /** The slots that would send nothing, because the report has had their cycle's delivery. */
  passedOver: z.array(slot),
  /** What Run Now would cover at `from`. `null` if that is a working day, and there was none. */
  currentPeriod: period.nullable(),
});
export type SchedulePreview = z.infer<typeof schedulePreview>;

export const USUAL_PERIOD = {
  Hourly: 'today',
  Daily: 'previous_day',
  Weekly: 'previous_7_days',
  Monthly: 'previous_month',
  Quarterly: 'previous_quarter',
} as const satisfies Record<Frequency, PeriodRule>;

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
