// Which days are working days.
import { z } from 'zod';
import type { EventOf } from './envelope.ts';
import { instant, isoDate, version, visibleLine } from './fields.ts';
import { shorten } from './shorten.ts';

export const MAX_CALENDARS = 200;
/** Of the company's own, in one calendar. */
export const MAX_OWN_DAYS = 2000;
export const CALENDAR_YEARS = { first: 1970, last: 2199 };
export const USUAL_WEEKEND = [6, 7];

export const calendarMessages = {
  nameTaken: (name: string): string => `There is already a calendar named "${name}"`,
  tooMany: `There can be at most ${MAX_CALENDARS} calendars`,
  badWeekday: 'A day of the weekend is a number from 1 (Monday) to 7 (Sunday)',
  noWorkingDay: 'The weekend must leave at least one working day',
  unknownCountry: (code: string): string =>
    `No public holidays are known for the country "${code}". Use a code such as US or DE.`,
  unknownRegion: (code: string, country: string): string => `${country} has no region "${code}"`,
  regionAlone: 'Choose the country that the region is in',
  tooManyDays: `A calendar can have at most ${MAX_OWN_DAYS.toLocaleString('en-US')} days off of its own`,
  badDay: (text: string): string =>
    `"${shorten(text, 80)}" is not a date written year first, such as 2026-12-24`,
  outsideYears: (what: string): string =>
    `${what} is not in the years ${CALENDAR_YEARS.first} to ${CALENDAR_YEARS.last}`,
};

export const calendarDefinition = z.object({
  name: z.string(),
  /** 1 is Monday. */
  weekend: z.array(z.number().int()),
  /** Its public holidays are no working days. With a region, that region's are. */
  country: z.string().nullable(),
  region: z.string().nullable(),
  /** The company's own days off. */
  holidays: z.array(z.string()),
});
export type CalendarDefinition = z.infer<typeof calendarDefinition>;

const calendarId = z.string();

export const calendarEvents = {
  CalendarCreated: z.object({ calendarId, definition: calendarDefinition }),
  /** `before` has the fields that changed. */
  CalendarUpdated: z.object({
    calendarId,
    version,
    definition: calendarDefinition,
    before: calendarDefinition.partial(),
  }),
  CalendarDeleted: z.object({ calendarId, name: z.string() }),
};
export type CalendarEvent = EventOf<typeof calendarEvents>;

function isCalendarYear(year: number): boolean {
  return year >= CALENDAR_YEARS.first && year <= CALENDAR_YEARS.last;
}

const { badWeekday } = calendarMessages;

const weekend = z
  .array(z.int(badWeekday).min(1, badWeekday).max(7, badWeekday))
  .transform((days) => [...new Set(days)].sort())
  .refine((days) => days.length < 7, calendarMessages.noWorkingDay);

const placeCode = z
  .string()
  .trim()
  .max(20)
  .toUpperCase()
  .transform((code) => code || null)
  .nullable();

function problemWithDay(day: string): string | null {
  if (!isoDate.safeParse(day).success) return calendarMessages.badDay(day);
  return isCalendarYear(Number(day.slice(0, 4))) ? null : calendarMessages.outsideYears(day);
}

const ownDays = z
  .array(z.string())
  .max(MAX_OWN_DAYS, { error: calendarMessages.tooManyDays, abort: true })
  .superRefine((days, context) => {
    const message = days.map(problemWithDay).find((problem) => problem !== null);
    if (message) context.addIssue({ code: 'custom', message });
  })
  .transform((days) => [...new Set(days)].sort());

const name = visibleLine('Calendar name is required', 100);

export const createCalendar = z.object({
  name,
  weekend: weekend.default(USUAL_WEEKEND),
  country: placeCode.default(null),
  region: placeCode.default(null),
  holidays: ownDays.default([]),
});

/** A new country drops the region, unless one is given with it. */
export const updateCalendar = z
  .object({ name, weekend, country: placeCode, region: placeCode, holidays: ownDays, version })
  .partial();

export const calendar = calendarDefinition.extend({ id: z.string(), createdAt: instant, version });
export type Calendar = z.infer<typeof calendar>;

/** What anyone may know of a calendar, to choose it for a schedule. */
export const calendarName = calendar.pick({ id: true, name: true });
export type CalendarName = z.infer<typeof calendarName>;

/** A country, or a region of one. */
export const place = z.object({ code: z.string(), name: z.string() });
export type Place = z.infer<typeof place>;

export const calendarPreviewRequest = createCalendar.omit({ name: true }).extend({
  year: z.int().refine(isCalendarYear, calendarMessages.outsideYears('year')),
});

export const calendarPreview = z.object({
  daysOff: z.array(z.object({ date: isoDate, name: z.string(), onWeekend: z.boolean() })),
  workingDays: z.number().int(),
});
export type CalendarPreview = z.infer<typeof calendarPreview>;
