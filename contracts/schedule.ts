import { DateTime, IANAZone } from 'luxon';
import { z } from 'zod';
import { instant, instantInput, isoDate } from './fields.ts';
import { timeZone } from './time-zones.ts';

export const frequency = z.enum(['Daily', 'Weekly', 'Monthly', 'Quarterly'], {
  error: 'Schedule must be Daily, Weekly, Monthly or Quarterly',
});
export type Frequency = z.infer<typeof frequency>;

export const scheduleFields = z.object({
  schedule: frequency,
  scheduleTime: z
    .string()
    .regex(/^([01]\d|2[0-3]):[0-5]\d$/, 'Schedule time must be HH:MM, such as 09:00'),
  /** Weekly. 1 is Monday. */
  dayOfWeek: z.number().int().min(1).max(7),
  /** Monthly and Quarterly. A short month uses its last day, so 31 means "the last day". */
  dayOfMonth: z.number().int().min(1).max(31),
  /** Quarterly. Quarters start in this month and every third month after. */
  quarterStartMonth: z.number().int().min(1).max(3),
  /** Hourly. */
  hours: z.array(z.number().int().min(0).max(23)),
  /** Hourly and Daily. */
  daysOfWeek: z.array(z.number().int().min(1).max(7)),
  /** Monthly and Quarterly, in place of `dayOfMonth`. A negative one counts from the end. */
  workingDay: z.number().int().nullable(),
  calendarId: z.string().nullable(),
  /** `null` is the frequency's own. */
  period: z.string().nullable(),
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

type DayField = 'dayOfWeek' | 'dayOfMonth' | 'quarterStartMonth';
const DAY_FIELDS: DayField[] = ['dayOfWeek', 'dayOfMonth', 'quarterStartMonth'];

/** The day fields that each schedule uses. The others are ignored, whatever they hold. */
export const FIELDS_IN_USE: Record<Frequency, DayField[]> = {
  Daily: [],
  Weekly: ['dayOfWeek'],
  Monthly: ['dayOfMonth'],
  Quarterly: ['dayOfMonth', 'quarterStartMonth'],
};

/** Puts the defaults in place of day fields that are empty or that the schedule does not use. */
export function withDayDefaults(input: unknown): unknown {
  if (typeof input !== 'object' || input === null) return input;
  const fields: Record<string, unknown> = { ...USUAL_TIMING, ...input };
  const chosen = frequency.safeParse(fields.schedule);
  for (const field of DAY_FIELDS) {
    const inUse = chosen.success && FIELDS_IN_USE[chosen.data].includes(field);
    fields[field] = (inUse ? fields[field] : undefined) ?? SCHEDULE_DEFAULTS[field];
  }
  fields.scheduleTime ??= SCHEDULE_DEFAULTS.scheduleTime;
  return fields;
}

export const period = z.object({ startDate: isoDate, endDate: isoDate });
export type Period = z.infer<typeof period>;

/** A moment at which a report is due, and the period that it then covers. */
export const slot = period.extend({ at: instant });
export type Slot = z.infer<typeof slot>;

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
    /** The report that would get this schedule. A period that it has had is not sent again. */
    reportId: z.string().max(200).optional(),
  }),
);
export const schedulePreview = z.object({
  runs: z.array(slot),
  /** The slots that would send nothing, because the report has had their period's delivery. */
  passedOver: z.array(slot),
});
export type SchedulePreview = z.infer<typeof schedulePreview>;

/** Calendar days are held as midnight UTC, where no clock change can disturb the arithmetic. */
function localDay(at: string, zone: string): DateTime {
  const { year, month, day } = DateTime.fromISO(at, { zone });
  return DateTime.utc(year, month, day);
}

/** The first day of the month or quarter that holds `day`. */
function cycleStart(schedule: Schedule, day: DateTime): DateTime {
  const months =
    schedule.schedule === 'Quarterly' ? (day.month - schedule.quarterStartMonth + 12) % 3 : 0;
  return day.startOf('month').minus({ months });
}

const CYCLE = {
  Daily: { days: 1 },
  Weekly: { days: 7 },
  Monthly: { months: 1 },
  Quarterly: { months: 3 },
};

function countsMonths(schedule: Schedule): boolean {
  return 'months' in CYCLE[schedule.schedule];
}

function periodBefore(schedule: Schedule, day: DateTime): Period {
  const next = countsMonths(schedule) ? cycleStart(schedule, day) : day;
  return {
    startDate: next.minus(CYCLE[schedule.schedule]).toFormat('yyyy-MM-dd'),
    endDate: next.minus({ days: 1 }).toFormat('yyyy-MM-dd'),
  };
}

/** The day on which the report is due in the day, week, month or quarter that holds `day`. */
function dueDay(schedule: Schedule, day: DateTime): DateTime {
  if (schedule.schedule === 'Daily') return day;
  if (schedule.schedule === 'Weekly') return day.plus({ days: schedule.dayOfWeek - day.weekday });
  const start = cycleStart(schedule, day);
  return start.set({ day: Math.min(schedule.dayOfMonth, start.endOf('month').day) });
}

/** A skipped time moves forward by the gap, and a repeated one counts the first time. */
function dueInstant(schedule: Schedule, { year, month, day }: DateTime): number {
  const [hour, minute] = schedule.scheduleTime.split(':').map(Number);
  const local = DateTime.fromObject(
    { year, month, day, hour, minute },
    { zone: schedule.timeZone },
  );
  return Math.min(...local.getPossibleOffsets().map((reading) => reading.toMillis()));
}

/** Every slot later than `from`, in order, without end. */
export function* slotsAfter(schedule: Schedule, from: string): Generator<Slot, never> {
  // The arithmetic below would never end.
  if (!IANAZone.create(schedule.timeZone).isValid)
    throw new Error(`Unknown time zone ${schedule.timeZone}`);
  const limit = Date.parse(from);
  // Starts a day early, because a clock change can push a slot past midnight.
  let day = dueDay(schedule, localDay(from, schedule.timeZone).minus({ days: 1 }));
  for (;;) {
    const at = dueInstant(schedule, day);
    if (at > limit) yield { at: new Date(at).toISOString(), ...periodBefore(schedule, day) };
    day = dueDay(schedule, day.plus(CYCLE[schedule.schedule]));
  }
}

export function nextSlots(schedule: Schedule, from: string, count: number): Slot[] {
  const slots = slotsAfter(schedule, from);
  return Array.from({ length: count }, () => slots.next().value);
}

/** The period that had just ended at an instant. Run Now covers this one. */
export function periodEndedBy(schedule: Schedule, at: string): Period {
  return periodBefore(schedule, localDay(at, schedule.timeZone));
}
