import { z } from 'zod';
import { instant, instantInput, isId } from './fields.ts';
import { period, periodName, type PeriodRule } from './periods.ts';
import { timeZone } from './time-zones.ts';
import { SEARCHED_YEARS } from './working-days.ts';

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
