import { describe, expect, it, onTestFinished, vi } from 'vitest';
import type { Client } from '../harness/client.ts';
import { testClock } from '../harness/clock.ts';
import { deliveryWhen, newAutoMail, PATIENTLY } from '../harness/mail.ts';
import { startServer } from '../harness/server.ts';

/** `at('05-02 09:00')`. In 2025, 1 May is a Thursday, and a public holiday in Germany. */
const at = (time: string) => `2025-${time.replace(' ', 'T')}:00.000Z`;

async function startAt(time: string) {
  const server = await startServer({ clock: testClock(at(time)) });
  onTestFinished(() => server.stop());
  /** Signs in again, since the session may have run out. */
  function goTo(later: string): Promise<Client> {
    server.clock.advanceTo(at(later));
    return server.admin();
  }
  return { server, goTo, admin: await server.admin() };
}

/** A report's deliveries, oldest first, as `time dates status`. */
async function historyOf(admin: Client, { id }: { id: string }): Promise<string[]> {
  const { deliveries } = await admin.list('/reports/deliveries', {
    filter: { reportId: id },
    range: [0, 99],
  });
  const lines = deliveries.map(({ scheduledFor, startDate, endDate, status }: any) => {
    const time = scheduledFor.slice(5, 16).replace('T', ' ');
    return `${time} ${startDate.slice(5)}..${endDate.slice(5)} ${status}`;
  });
  return lines.sort();
}

function expectHistory(admin: Client, report: { id: string }, lines: unknown[]) {
  return vi.waitFor(async () => expect(await historyOf(admin, report)).toEqual(lines), PATIENTLY);
}

/** The card, the dashboard and the form must promise the same. */
async function expectNextRun(admin: Client, { id }: { id: string }, time: string | null) {
  const report = await admin.ok('GET', `/reports/auto-mail/${id}`);
  const { upcomingRuns } = await admin.ok('GET', '/dashboard');
  const { runs } = await admin.ok('POST', '/reports/schedule-preview', { ...report, reportId: id });
  const upcoming = upcomingRuns.find(({ reportId }: any) => reportId === id);
  const promised = time && at(time);
  expect([report.nextRun, upcoming?.at ?? null, runs[0]?.at ?? null]).toEqual([
    promised,
    promised,
    promised,
  ]);
}

describe('a schedule with a calendar', () => {
  it('passes over holidays, and covers the previous working day', async () => {
    const { admin, goTo } = await startAt('04-30 12:00');
    const calendar = await admin.ok('POST', '/admin/calendars', { name: 'Germany', country: 'DE' });
    const fields = { scheduleTime: '09:00', calendarId: calendar.id };
    const report = await newAutoMail(admin, { ...fields, period: 'previous_working_day' });
    await expectNextRun(admin, report, '05-02 09:00');

    const later = await goTo('05-02 09:00');
    await expectHistory(later, report, ['05-02 09:00 04-30..04-30 sent']);
    const dates = { startDate: '2025-04-30', endDate: '2025-04-30' };
    const preview = await later.ok('POST', '/reports/schedule-preview', report);
    expect(preview.currentPeriod).toEqual(dates);
    const { id } = await later.ok('POST', `/reports/auto-mail/${report.id}/run`);
    expect(await deliveryWhen(later, id)).toMatchObject(dates);
  });

  it('follows edits of the calendar, and sends each month once', async () => {
    const { admin, goTo } = await startAt('04-30 12:00');
    const holidays = ['2025-05-01', '2025-05-02', '2025-05-05'];
    const calendar = await admin.ok('POST', '/admin/calendars', { name: 'Works', holidays });
    const setDays = (by: Client, days: string[]) =>
      by.ok('PUT', `/admin/calendars/${calendar.id}`, { holidays: days });
    const fields = { scheduleTime: '09:00', calendarId: calendar.id };
    const monthly = await newAutoMail(admin, { ...fields, schedule: 'Monthly', workingDay: 1 });
    const daily = await newAutoMail(admin, fields);
    await expectNextRun(admin, monthly, '05-06 09:00');

    // The first working day is now in the past. The month goes out, and no day is made up for.
    let now = await goTo('05-02 12:00');
    await setDays(now, []);
    const april = '05-02 12:00 04-01..04-30 sent';
    await expectHistory(now, monthly, [april]);
    await expectNextRun(now, daily, '05-05 09:00');

    await setDays(now, holidays.slice(0, 2));
    await expectNextRun(now, monthly, '06-02 09:00');
    now = await goTo('05-05 09:00');
    await expectHistory(now, daily, ['05-05 09:00 05-04..05-04 sent']);
    expect(await historyOf(now, monthly)).toEqual([april]);
  });

  it('is refused if it has no day, and says so if an edit leaves it none', async () => {
    const { admin } = await startAt('04-30 12:00');
    const calendar = await admin.ok('POST', '/admin/calendars', { name: 'Shop', weekend: [7] });
    const fields = { scheduleTime: '09:00', calendarId: calendar.id };
    await expect(newAutoMail(admin, { ...fields, daysOfWeek: [7] })).rejects.toThrow(
      'leaves the schedule no day',
    );
    const unknown = { schedule: 'Daily', calendarId: 'other' };
    expect((await admin.post('/reports/schedule-preview', unknown)).body.errors).toEqual({
      calendarId: 'This calendar does not exist',
    });

    const report = await newAutoMail(admin, { ...fields, name: 'Saturdays', daysOfWeek: [6] });
    await expectNextRun(admin, report, '05-03 09:00');
    await admin.ok('PUT', `/admin/calendars/${calendar.id}`, { weekend: [6, 7] });
    await expectNextRun(admin, report, null);
    expect((await admin.ok('GET', '/admin/system-health')).details).toContainEqual(
      expect.objectContaining({
        status: 'warning',
        message: 'A calendar leaves no day for Saturdays',
      }),
    );
    expect((await admin.ok('POST', `/reports/auto-mail/${report.id}/pause`)).isActive).toBe(false);
  });
});

it('sends the same dates every day if asked to, and nothing twice when they change', async () => {
  const { admin, goTo } = await startAt('05-05 08:00');
  const report = await newAutoMail(admin, { scheduleTime: '09:00', period: 'previous_month' });
  const monday = '05-05 09:00 04-01..04-30 sent';
  await expectHistory(await goTo('05-05 09:00'), report, [monday]);
  const now = await goTo('05-06 09:00');
  await expectHistory(now, report, [monday, '05-06 09:00 04-01..04-30 sent']);
  await now.ok('PUT', `/reports/auto-mail/${report.id}`, {
    scheduleTime: '18:00',
    period: 'today',
  });
  await expectNextRun(now, report, '05-07 18:00');
});

describe('an hourly schedule', () => {
  const HOURLY = { schedule: 'Hourly', scheduleTime: '00:15' };

  it('sends each hour once, and lists few of the hours of a long downtime', async () => {
    const { server, admin, goTo } = await startAt('05-05 08:00');
    const report = await newAutoMail(admin, HOURLY);
    const first = '05-05 08:15 05-05..05-05 sent';
    let now = await goTo('05-05 08:15');
    await expectHistory(now, report, [first]);
    await now.ok('PUT', `/reports/auto-mail/${report.id}`, { scheduleTime: '00:45' });
    await expectNextRun(now, report, '05-05 09:45');

    await server.halt();
    server.clock.advanceTo(at('06-05 10:00'));
    await server.resume();
    now = await server.admin();
    await expectHistory(now, report, [
      first,
      '05-05 09:45 05-05..05-05 missed',
      ...Array(22).fill(expect.stringMatching(/^06-0[45] .* missed$/)),
      '06-05 09:45 06-05..06-05 sent',
    ]);
    expect(server.output()).toContain('missed more slots than its history lists');
  });

  it('sends an hour again that a clock which was ahead sent too early', async () => {
    const { server, admin, goTo } = await startAt('05-05 08:00');
    const report = await newAutoMail(admin, { ...HOURLY, hours: [9, 11] });
    server.clock.set(at('05-05 11:20'));
    const sent = '05-05 11:15 05-05..05-05 sent';
    const missed = '05-05 09:15 05-05..05-05 missed';
    await expectHistory(await server.admin(), report, [missed, sent]);
    server.clock.set(at('05-05 08:10'));
    const back = await server.admin();
    await vi.waitFor(() => expectNextRun(back, report, '05-05 09:15'), PATIENTLY);
    const atNine = [missed, '05-05 09:15 05-05..05-05 sent'];
    await expectHistory(await goTo('05-05 09:15'), report, [...atNine, sent]);
    await expectHistory(await goTo('05-05 11:15'), report, [...atNine, sent, sent]);
  });
});
