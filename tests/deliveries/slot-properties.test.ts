// SLOTS_SEED picks other cases, and SLOTS_RUNS multiplies their number.
import { randomUUID } from 'node:crypto';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { isId } from '../../contracts/fields.ts';
import { periodName } from '../../contracts/periods.ts';
import {
  frequency,
  type Schedule,
  SCHEDULE_DEFAULTS,
  withDayDefaults,
} from '../../contracts/schedule.ts';
import { slotsAfter } from '../../contracts/slots.ts';
import { workingDaysOf } from '../../core/calendars/holidays.ts';
import type { Core } from '../../core/core.ts';
import { nextRunTime } from '../../core/deliveries/slots.ts';
import { causedBy } from '../../core/journal/cause.ts';
import { unwrap } from '../../core/journal/envelope.ts';
import { type CalendarCommand, calendarDecider, CALENDARS_STREAM } from '../../domain/calendars.ts';
import {
  type AutoMail,
  parseReport,
  type ReportCommand,
  reportDecider,
  reportStream,
} from '../../domain/reports.ts';
import { requestOwed } from '../../scheduler/scheduler.ts';
import { embeddedCore } from '../harness/embedded-core.ts';
import { autoMailFields } from '../harness/mail.ts';
import {
  DAY,
  dateOf,
  type Days,
  type Expected,
  expectedSlots,
  type Timing,
} from './slot-oracle.ts';

const seed = Number(process.env.SLOTS_SEED ?? 20270101);
const TIMES = Number(process.env.SLOTS_RUNS ?? 1);
const ADMIN = { role: 'admin', isActive: true, isAuditor: false } as const;
/** Changes of half an hour, of two hours, at midnight and off the hour, and the date line. */
const ZONES = [
  ...['Australia/Lord_Howe', 'Antarctica/Troll', 'America/Havana', 'America/Nuuk', 'Asia/Beirut'],
  ...['Pacific/Chatham', 'Pacific/Kiritimati', 'Pacific/Pago_Pago', 'Asia/Kolkata'],
  ...['Europe/Berlin', 'America/New_York'],
];

const iso = (at: number) => new Date(at).toISOString();
const upTo = (count: number, first = 0) => Array.from({ length: count }, (_, at) => first + at);
const between = (min: number, max: number) => fc.noBias(fc.integer({ min, max }));
const sometimes = <T>(values: fc.Arbitrary<T>, freq = 3) => fc.option(values, { freq });

const timingFields = {
  schedule: fc.constantFrom(...frequency.options, 'Monthly'),
  scheduleTime: fc.constantFrom('00:00', '00:30', '01:59', '02:15', '02:50', '09:00', '23:30'),
  timeZone: fc.constantFrom(...ZONES),
  hours: fc.subarray([0, 1, 2, 3, 4, 12, 23], { minLength: 1 }),
  daysOfWeek: fc.oneof(fc.constant(upTo(7, 1)), fc.subarray(upTo(7, 1), { minLength: 1 })),
  dayOfWeek: between(1, 7),
  dayOfMonth: between(1, 31),
  quarterStartMonth: between(1, 3),
  workingDay: sometimes(fc.constantFrom(1, 2, 3, 5, 10, 23, 31, -1, -2, -5, -31), 5),
  calendarId: sometimes(fc.constant('calendar'), 5),
  period: sometimes(fc.constantFrom(...periodName.options), 2),
};
const timings = fc.noBias(fc.record(timingFields));

/** Its own days off are a shutdown and some single days, counted from the start of the case. */
const calendars = fc.noBias(
  fc.record({
    weekend: fc.constantFrom([6, 7], [6, 7], [5, 6], [7], [], [2, 3, 4, 5, 6, 7]),
    country: fc.constantFrom('DE' as const, null),
    shutdown: fc.tuple(between(0, 35), between(-20, 40)),
    singles: fc.array(between(-10, 90)),
  }),
);
type Calendar = typeof calendars extends fc.Arbitrary<infer T> ? T : never;

function daysOf({ weekend, country, shutdown, singles }: Calendar, start: number) {
  const holidays = [...upTo(...shutdown), ...singles].map((days) => dateOf(start + days * DAY));
  return { weekend, country, region: null, holidays };
}

/** Most are some days before the clocks change somewhere. */
const starts = fc
  .tuple(between(2019, 2036), fc.constantFrom(60, 80, 88, 265, 292, 300, 355), between(0, 4000))
  .map(([year, day, minutes]) => Date.UTC(year, 0, day, 0, minutes));

const tidied = (fields: object) => withDayDefaults(fields) as Schedule & Timing;

it('gives the slots, dates and ids that the rules give, in any zone and calendar', async () => {
  const property = fc.asyncProperty(timings, calendars, starts, async (fields, calendar, from) => {
    const timing = tidied(fields);
    const days = daysOf(calendar, from);
    const to =
      from +
      { Hourly: 20, Daily: 60, Weekly: 120, Monthly: 400, Quarterly: 800 }[timing.schedule] * DAY;
    const works = timing.calendarId === null ? undefined : await workingDaysOf(days);
    const found = [];
    for (const { at, cycle, ...dates } of slotsAfter(timing, iso(from), works)) {
      if (at > iso(to)) break;
      found.push({ at: Date.parse(at), ...dates, id: cycle.name });
    }
    const expected = expectedSlots(timing, days, from, to);
    expect(found).toEqual(expected.map(({ cycle: _cycle, ...slot }) => slot));
  });
  await fc.assert(property, { seed, numRuns: 300 * TIMES });
}, 600_000);

type Change = { report: Record<string, unknown> } | { calendar: Calendar };

const oneField = fc.oneof(
  ...Object.entries(timingFields).map(([field, values]) => fc.record({ [field]: values })),
);
const changes: fc.Arbitrary<Change> = fc.oneof(
  { weight: 4, arbitrary: fc.record({ calendar: calendars }) },
  { weight: 4, arbitrary: fc.record({ report: oneField }) },
  { weight: 1, arbitrary: fc.record({ report: fc.record({ isActive: fc.boolean() }) }) },
);
const waits = fc
  .oneof(between(1, 180), between(180, 9 * 24 * 60))
  .map((minutes) => minutes * 60_000);
const lives = fc.record({
  start: starts,
  first: timings,
  calendar: calendars,
  steps: fc.array(fc.record({ wait: waits, change: fc.noBias(changes) }), {
    minLength: 5,
    maxLength: 9,
  }),
});
type Life = typeof lives extends fc.Arbitrary<infer T> ? T : never;

/** What a scheduler that is never down must request. */
function newModel(first: Timing, firstDays: Days) {
  const state = { timing: first, days: firstDays, isActive: true };
  const sent: Expected[] = [];
  const isFree = ({ id, cycle }: Expected) =>
    !sent.some((each) => each.id === id || (state.timing.period !== null && each.cycle === cycle));
  const slots = (from: number, to: number) =>
    state.isActive ? expectedSlots(state.timing, state.days, from, to) : [];
  return {
    state,
    sent,
    pass: (from: number, to: number) => sent.push(...slots(from, to).filter(isFree)),
    next: (from: number, days: number) => slots(from, from + days * DAY).find(isFree),
    setDays(days: Days, at: number): void {
      const promised = slots(at, at + 32 * DAY).map(({ id }) => id);
      state.days = days;
      if (state.timing.workingDay === null) return;
      const passed = slots(at - 32 * DAY, at).filter(({ id }) => promised.includes(id));
      sent.push(...passed.filter(isFree).map((slot) => ({ ...slot, at })));
    },
  };
}

/** Lives through the edits on the real log. A scheduler that `sleeps` looks only at the end. */
async function live(core: Core, time: { now: number }, life: Life, sleeps: boolean) {
  const [id, calendarId] = [randomUUID(), randomUUID()];
  const logStart = await core.log.end();
  const cause = () => causedBy(undefined, iso(time.now));
  const own = (fields: object) =>
    'calendarId' in fields && fields.calendarId ? { ...fields, calendarId } : fields;
  const toCalendars = (command: CalendarCommand) =>
    core.journal.execute(CALENDARS_STREAM, calendarDecider, command, cause());
  const toReport = async (command: ReportCommand) =>
    (await core.journal.execute(reportStream('auto_mail', id), reportDecider, command, cause()))
      .state as AutoMail;
  const look = (entry = { after: '', lookAt: 0 }) =>
    requestOwed(core, id, entry, { corrections: [], restoredAt: null });

  time.now = life.start;
  const days = daysOf(life.calendar, life.start);
  await toCalendars({ type: 'Create', id: calendarId, definition: { ...days, name: calendarId } });
  const draft = parseReport('auto_mail', autoMailFields({ ...own(life.first) }), 'UTC');
  let report = await toReport({ type: 'Create', id, ...draft });
  const model = newModel(report.definition, days);
  const entry = { after: '', lookAt: 0 };

  for (const { wait, change } of life.steps) {
    const until = time.now + wait;
    model.pass(time.now, until);
    while (!sleeps && entry.lookAt <= until) {
      time.now = Math.max(time.now, entry.lookAt);
      entry.lookAt = await look(entry);
    }
    time.now = until;
    if ('calendar' in change) {
      const changed = daysOf(change.calendar, life.start);
      await toCalendars({ type: 'Edit', id: calendarId, changes: changed });
      model.setDays(changed, until);
    } else {
      report = await toReport({ type: 'Edit', by: ADMIN, fields: { ...own(change.report) } });
      Object.assign(model.state, { timing: report.definition, isActive: report.isActive });
    }
    if (sleeps) continue;
    entry.lookAt = await look(entry);
    const next = model.next(until, 9) ?? model.next(until, 200);
    const promised = await nextRunTime(core, report);
    if (next) expect(promised).toBe(iso(next.at));
    else expect(promised ?? '9999').toSatisfy((at: string) => at > iso(until + 200 * DAY));
  }
  if (sleeps) await look();
  await toCalendars({ type: 'Delete', id: calendarId, usedBy: [] });

  const events = [];
  for await (const batch of core.log.readAll({ after: logStart }))
    events.push(...batch.map(unwrap));
  const requested = events.flatMap((event) => {
    if (event.type !== 'DeliveryRequested') return [];
    const { deliveryId, scheduledFor, startDate, endDate } = event.data;
    expect(isId(`${deliveryId}_99`)).toBe(true);
    return [{ at: Date.parse(scheduledFor), startDate, endDate, id: deliveryId.slice(37) }];
  });
  const missed = events.filter(({ type }) => type === 'DeliveryMissed').length;
  return { requested, missed, model };
}

async function coreAt() {
  const time = { now: Date.now() };
  const clock = { now: () => time.now, uptime: () => performance.now() };
  return { core: await embeddedCore(undefined, undefined, clock), time };
}

/** Random edits seldom move a weekly report to later in the week that it has had. */
const MOVED_IN_ITS_WEEK: Life = {
  start: Date.parse('2025-05-05T00:00:00Z'),
  first: {
    ...SCHEDULE_DEFAULTS,
    schedule: 'Weekly',
    scheduleTime: '09:00',
    timeZone: 'Europe/Berlin',
    hours: [0],
    period: 'previous_week',
  },
  calendar: { weekend: [6, 7], country: null, shutdown: [0, 0], singles: [] },
  steps: [
    { wait: DAY, change: { report: { dayOfWeek: 3 } } },
    { wait: 9 * DAY, change: { report: { isActive: false } } },
  ],
};

it('requests each cycle once and when promised, across edits of report and calendar', async () => {
  const { core, time } = await coreAt();
  const property = fc.asyncProperty(lives, async (life) => {
    const { requested, missed, model } = await live(core, time, life, false);
    expect(requested).toEqual(model.sent.map(({ cycle: _cycle, ...slot }) => slot));
    expect(missed).toBe(0);
  });
  await fc.assert(property, { seed, numRuns: 60 * TIMES, examples: [[MOVED_IN_ITS_WEEK]] });
}, 600_000);

it('after downtime has a delivery for each cycle that fell due, and for no other', async () => {
  const { core, time } = await coreAt();
  // Which of a week's names is taken depends on which of its slots the scheduler saw.
  const notWeekly = lives.filter((life) => !JSON.stringify(life).includes('Weekly'));
  const property = fc.asyncProperty(notWeekly, async (life) => {
    const { requested, missed, model } = await live(core, time, life, true);
    const ids = requested.map(({ id }) => id);
    const due = model.sent.map(({ id }) => id);
    expect(due).toEqual(expect.arrayContaining(ids));
    expect(requested.length - missed).toBeLessThanOrEqual(1);

    const { timing, days, isActive } = model.state;
    const coming = isActive ? expectedSlots(timing, days, time.now, time.now + 32 * DAY) : [];
    const lacking = due.filter((id) => !ids.includes(id) && id !== coming[0]?.id);
    const hours = ids.filter((id) => id.endsWith('Z'));
    expect(lacking.filter((id) => !id.endsWith('Z') || hours.length < 24)).toEqual([]);
    expect(hours.length).toBeLessThanOrEqual(25);
  });
  await fc.assert(property, { seed, numRuns: 60 * TIMES });
}, 600_000);
