import { describe, expect, it } from 'vitest';
import type { Recorded } from '../contracts/envelope.ts';
import type { ReportEvent } from '../contracts/report-events.ts';
import type { WorkingDays } from '../contracts/working-days.ts';
import { parseReport, type ReportCommand, reportDecider } from '../domain/reports.ts';
import { owedSlots } from './owed-slots.ts';

const ADMIN = { role: 'admin', isActive: true, isAuditor: false } as const;

const FIELDS = {
  name: 'Sales',
  query: 'SELECT 1',
  mailFrom: 'a@example.com',
  mailTo: ['b@example.com'],
  mailSubject: 'Sales',
  mailBody: 'Sales',
  schedule: 'Daily',
  scheduleTime: '09:00',
};

/** `march('02 09:00')` */
const march = (time: string) => `2025-03-${time.replace(' ', 'T')}:00.000Z`;
const edit = (fields: Record<string, unknown>): ReportCommand => ({
  type: 'Edit',
  fields,
  by: ADMIN,
});

/** The slots of a daily 09:00 report made at noon on 1 March, as `day time outcome`. */
function owed(now: string, commands: Record<string, ReportCommand> = {}, more = {}) {
  const create: ReportCommand = {
    type: 'Create',
    id: 'r',
    kind: 'auto_mail',
    ...parseReport('auto_mail', FIELDS, 'UTC'),
  };
  const history: Recorded<ReportEvent>[] = [];
  for (const [time, command] of Object.entries({ '01 12:00': create, ...commands })) {
    const events = reportDecider.decide(command, history.reduce(reportDecider.evolve, null));
    const envelope = { at: march(time), actor: { id: 'USR0001', username: 'admin' } };
    history.push(...events.map((event) => ({ ...event, ...envelope }) as Recorded<ReportEvent>));
  }
  const usual = { after: '', now: march(now), restoredAt: null, calendars: new Map() };
  const found = owedSlots(history, { ...usual, ...more });
  return found?.slots.map(
    ({ slot, missed }) => `${slot.at.slice(8, 16).replace('T', ' ')} ${missed ?? 'send'}`,
  );
}

describe('owed slots', () => {
  it('start after the report was made, and on the minute', () => {
    expect(owed('02 08:59')).toEqual([]);
    expect(owed('02 09:00')).toEqual(['02 09:00 send']);
    expect(owed('02 09:01', {}, { after: march('02 09:00') })).toEqual([]);
  });

  it('send only the latest after downtime', () => {
    expect(owed('04 10:00')).toEqual(['02 09:00 downtime', '03 09:00 downtime', '04 09:00 send']);
  });

  it('send nothing from before a restore', () => {
    const restored = { restoredAt: march('02 10:00') };
    expect(owed('02 10:01', {}, restored)).toEqual(['02 09:00 restore']);
    expect(owed('03 09:00', {}, restored)).toEqual(['02 09:00 restore', '03 09:00 send']);
  });

  it('are not called missed because of a restore or an edit that is dated in the future', () => {
    expect(owed('02 09:00', {}, { restoredAt: march('25 12:00') })).toBeUndefined();
    expect(owed('02 09:00', { '25 12:00': edit({ scheduleTime: '10:00' }) })).toBeUndefined();
    expect(owed('02 09:00', { '25 12:00': edit({ name: 'Other' }) })).toEqual(['02 09:00 send']);
  });

  it('outlast an edit that leaves the schedule alone', () => {
    expect(owed('02 09:02', { '02 09:01': edit({ name: 'Other' }) })).toEqual(['02 09:00 send']);
  });

  it('record one that fell due just before a pause, and none during it', () => {
    const commands = {
      '02 09:01': edit({ isActive: false }),
      '05 12:00': edit({ isActive: true }),
    };
    expect(owed('06 09:00', commands)).toEqual(['02 09:00 changed', '06 09:00 send']);
  });

  it('leave a period to the new time of day if that is still to come', () => {
    const later = { '02 09:01': edit({ scheduleTime: '10:00' }) };
    expect(owed('02 09:02', later)).toEqual([]);
    expect(owed('02 10:00', later)).toEqual(['02 10:00 send']);
    expect(owed('02 09:02', { '02 09:01': edit({ scheduleTime: '08:00' }) })).toEqual([
      '02 09:00 changed',
    ]);
  });

  it('end with the report', () => {
    expect(owed('04 10:00', { '02 08:00': { type: 'Delete', by: ADMIN } })).toEqual([]);
  });
});

describe('owed slots of an hourly report', () => {
  it('list the first and the latest of a long downtime, and send one', () => {
    const slots = owed('31 12:30', { '01 12:01': edit({ schedule: 'Hourly' }) });
    expect(slots).toHaveLength(25);
    expect(slots?.slice(0, 3)).toEqual([
      '01 13:00 downtime',
      '01 14:00 downtime',
      '30 14:00 downtime',
    ]);
    expect(slots?.slice(-2)).toEqual(['31 11:00 downtime', '31 12:00 send']);
  });
});

describe('owed slots under a calendar that is edited', () => {
  const without =
    (...days: number[]): WorkingDays =>
    (day) =>
      day.weekday <= 5 && !days.includes(day.day);

  /** 3 March is a Monday. */
  function under(now: string, fields: object, versions: Record<string, WorkingDays>) {
    const list = Object.entries(versions).map(([since, works]) => ({
      since: since && march(since),
      works,
    }));
    const commands = { '01 12:01': edit({ ...fields, calendarId: 'c' }) };
    return owed(now, commands, { calendars: new Map([['c', list]]) });
  }

  it('go by the calendar as it was on each day', () => {
    expect(under('05 10:00', {}, { '': without(3), '05 09:30': without(4, 5) })).toEqual([
      '04 09:00 downtime',
      '05 09:00 send',
    ]);
  });

  const third = { schedule: 'Monthly', workingDay: 3 };

  it('send a month at the edit that moved its day into the past', () => {
    expect(under('06 12:01', third, { '': without(3, 4), '06 12:00': without() })).toEqual([
      '06 12:00 send',
    ]);
  });

  it('leave a month to its new day if that is still to come', () => {
    const versions = { '': without(), '05 12:00': without(3, 4) };
    expect(under('05 12:01', third, versions)).toEqual([]);
    expect(under('07 09:00', third, versions)).toEqual(['07 09:00 send']);
  });
});
