import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { dayAfter } from './date-range.ts';
import {
  type Schedule,
  SCHEDULE_DEFAULTS,
  scheduleFields,
  type Slot,
  USUAL_TIMING,
  withDayDefaults,
} from './schedule.ts';
import { slotsAfter } from './slots.ts';
import { check } from './validation.ts';

/** Half-hour changes, changes at midnight, both sides of the date line, and a day that was skipped. */
const AWKWARD_ZONES = [
  'Australia/Lord_Howe',
  'America/Sao_Paulo',
  'America/Havana',
  'Asia/Beirut',
  'Africa/Casablanca',
  'Pacific/Kiritimati',
  'Pacific/Pago_Pago',
  'Pacific/Apia',
  'Europe/Berlin',
  'America/New_York',
];
/** Enough to pass both clock changes of a year. */
const COUNT = { Daily: 370, Weekly: 60, Monthly: 26, Quarterly: 12 };
const DAYS = { Daily: [1, 1], Weekly: [7, 7], Monthly: [28, 31], Quarterly: [89, 92] } as const;

const twoDigits = (number: number) => String(number).padStart(2, '0');
const released = fc.record({
  schedule: fc.constantFrom('Daily', 'Weekly', 'Monthly', 'Quarterly'),
  scheduleTime: fc
    .tuple(fc.constantFrom(0, 1, 2, 3, 9, 23), fc.constantFrom(0, 15, 30, 59))
    .map((time) => time.map(twoDigits).join(':')),
  dayOfWeek: fc.integer({ min: 1, max: 7 }),
  dayOfMonth: fc.integer({ min: 1, max: 31 }),
  quarterStartMonth: fc.integer({ min: 1, max: 3 }),
  timeZone: fc.oneof(
    fc.constantFrom(...AWKWARD_ZONES),
    fc.constantFrom(...Intl.supportedValuesOf('timeZone')),
  ),
});
const schedules = released.map((fields) => ({ ...USUAL_TIMING, ...fields }));
const instants = fc
  .date({ min: new Date('2000-01-01'), max: new Date('2040-01-01'), noInvalidDate: true })
  .map((date) => date.toISOString());

function nextSlots(schedule: Schedule, from: string, count: number): Slot[] {
  const slots = slotsAfter(schedule, from);
  return Array.from({ length: count }, () => slots.next().value!);
}

function checkSlots(schedule: Schedule & { schedule: keyof typeof DAYS }, from: string) {
  const slots = nextSlots(schedule, from, COUNT[schedule.schedule]);
  const localDate = new Intl.DateTimeFormat('en-CA', { timeZone: schedule.timeZone });
  const [least, most] = DAYS[schedule.schedule];
  const faults = slots.filter(({ at, startDate, endDate }, index) => {
    const before = slots[index - 1];
    const days = (Date.parse(dayAfter(endDate)) - Date.parse(startDate)) / 86_400_000;
    const follows = before ? startDate === dayAfter(before.endDate) && at >= before.at : at > from;
    const hasEnded = endDate < localDate.format(new Date(at));
    return !(follows && hasEnded && days >= least && days <= most);
  });
  expect(faults).toEqual([]);
  return slots;
}

describe('slots', () => {
  it('give each period one slot after its end, with no overlap and no gap', () => {
    const property = fc.property(schedules, instants, (schedule, from) => {
      const slots = checkSlots(schedule, from);
      // A scheduler that starts anywhere finds the same slots.
      const justBefore = new Date(Date.parse(slots[5]!.at) - 1).toISOString();
      expect(nextSlots(schedule, justBefore, 2)).toEqual(slots.slice(5, 7));
      expect(nextSlots(schedule, slots[5]!.at, 2)).toEqual(slots.slice(6, 8));
    });
    fc.assert(property, { seed: 20250330, numRuns: 50 });
  }, 60_000);

  it('lose no period when a zone skips a whole day', () => {
    const schedule = {
      ...SCHEDULE_DEFAULTS,
      schedule: 'Daily' as const,
      scheduleTime: '09:00',
      timeZone: 'Pacific/Apia',
    };
    const slots = checkSlots(schedule, '2011-12-29T00:00:00.000Z');
    expect(slots.slice(0, 3).map(({ endDate }) => endDate)).toEqual([
      '2011-12-28',
      '2011-12-29',
      '2011-12-30',
    ]);
  });
});

describe("a schedule's fields", () => {
  const checked = (fields: object) =>
    check(scheduleFields, withDayDefaults({ timeZone: 'UTC', ...fields }));

  it.each([
    [{ schedule: 'Hourly', hours: [] }, 'Choose at least one hour'],
    [{ schedule: 'Hourly', hours: [24] }, 'An hour is a whole number from 0 to 23'],
    [{ schedule: 'Daily', daysOfWeek: [] }, 'Choose at least one day of the week'],
    [{ schedule: 'Daily', daysOfWeek: [0] }, 'from 1 (Monday) to 7 (Sunday)'],
    [{ schedule: 'Monthly', workingDay: 0 }, 'Working day must be 1 to 31, or -1 to -31'],
    [{ schedule: 'Monthly', workingDay: -32 }, 'Working day must be 1 to 31, or -1 to -31'],
    [{ schedule: 'Daily', period: 'yesterday' }, 'Period must be one of today, previous_day'],
    [{ schedule: 'Daily', calendarId: '' }, 'This calendar does not exist'],
  ])('refuse %j', (fields, message) => {
    expect(Object.values(checked(fields).errors ?? {})).toEqual([expect.stringContaining(message)]);
  });

  it('keep only what the schedule uses, with lists in order', () => {
    const all = {
      ...{ hours: [9, 8, 9], daysOfWeek: [5, 1], dayOfWeek: 3, dayOfMonth: 15 },
      ...{ workingDay: -1, quarterStartMonth: 2, calendarId: 'c' },
    };
    const keeps = (fields: object, kept: object) =>
      expect(checked({ ...all, ...fields })).toEqual({
        value: { ...SCHEDULE_DEFAULTS, timeZone: 'UTC', ...fields, ...kept },
      });
    keeps({ schedule: 'Hourly' }, { hours: [8, 9], daysOfWeek: [1, 5], calendarId: 'c' });
    keeps({ schedule: 'Weekly' }, { dayOfWeek: 3 });
    keeps(
      { schedule: 'Weekly', period: 'previous_working_day' },
      { dayOfWeek: 3, calendarId: 'c' },
    );
    keeps(
      { schedule: 'Weekly', period: 'quarter_to_date' },
      { dayOfWeek: 3, quarterStartMonth: 2 },
    );
    keeps({ schedule: 'Monthly' }, { workingDay: -1, calendarId: 'c' });
    keeps({ schedule: 'Monthly', workingDay: null }, { dayOfMonth: 15 });
  });
});
