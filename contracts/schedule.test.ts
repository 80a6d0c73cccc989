import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { dayAfter } from './date-range.ts';
import { frequency, nextSlots, type Schedule } from './schedule.ts';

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
const schedules: fc.Arbitrary<Schedule> = fc.record({
  schedule: fc.constantFrom(...frequency.options),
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
const instants = fc
  .date({ min: new Date('2000-01-01'), max: new Date('2040-01-01'), noInvalidDate: true })
  .map((date) => date.toISOString());

function checkSlots(schedule: Schedule, from: string) {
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
    const days = { dayOfWeek: 1, dayOfMonth: 1, quarterStartMonth: 1 };
    const schedule: Schedule = {
      ...days,
      schedule: 'Daily',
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
