import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type Client, newUser } from '../harness/client.ts';
import { backDate, newAutoMail, runNow, zoneAtNoon } from '../harness/mail.ts';
import { type Server, startServer } from '../harness/server.ts';
import { until } from '../harness/wait.ts';

const HOUR_MS = 3_600_000;
const { timeZone, at } = zoneAtNoon();
const DAILY = { schedule: 'Daily', timeZone };

let server: Server;
let admin: Client;
/** Reports whose slot of 06:00 today has been sent. */
let ran: string[];

beforeAll(async () => {
  server = await startServer();
  await server.halt();
  ran = [];
  for (let made = 0; made < 7; made++) {
    const fields = { ...DAILY, scheduleTime: '06:00' };
    ran.push((await backDate(server.dataDir, 10 * HOUR_MS, fields)).reportId);
  }
  await server.resume();
  admin = await server.admin();
  const sent = () => admin.list('/reports/deliveries', { filter: { status: 'sent' } });
  await until(async () => (await sent()).total, ran.length);
});
afterAll(() => server?.stop());

function edit(id: string, fields: Record<string, unknown>) {
  return admin.ok('PUT', `/reports/auto-mail/${id}`, fields);
}

function preview(fields: Record<string, unknown>, by = admin) {
  return by.post('/reports/schedule-preview', { ...DAILY, count: 2, ...fields });
}

function times(slots: { at: string }[]): string[] {
  return slots.map((slot) => slot.at);
}

describe('after a daily slot has run', () => {
  it('previews no second run for its period, and says which slot is passed over', async () => {
    const { body } = await preview({ scheduleTime: '18:00', reportId: ran[0] });
    expect(times(body.runs)).toEqual([at(18, 1), at(18, 2)]);
    expect(times(body.passedOver)).toEqual([at(18)]);

    const fresh = await preview({ scheduleTime: '18:00' });
    expect(times(fresh.body.runs)).toEqual([at(18), at(18, 1)]);
    expect(
      (await preview({ reportId: ran[0], scheduleTime: '18:00' }, await newUser(admin))).status,
    ).toBe(404);
  });

  it('promises tomorrow in every answer, once the slot is moved to later that day', async () => {
    const id = ran[0]!;
    const path = `/reports/auto-mail/${id}`;
    expect((await edit(id, { scheduleTime: '18:00' })).nextRun).toBe(at(18, 1));
    expect((await admin.ok('GET', path)).nextRun).toBe(at(18, 1));
    const { reports } = await admin.list('/reports/auto-mail');
    expect(reports.find((each: any) => each.id === id).nextRun).toBe(at(18, 1));
    expect((await admin.ok('POST', `${path}/pause`)).nextRun).toBeNull();
    expect((await admin.ok('POST', `${path}/activate`)).nextRun).toBe(at(18, 1));
  });

  it('orders the dashboard by the runs that will happen', async () => {
    for (const id of ran) await edit(id, { scheduleTime: '18:00' });
    const sameTime = await newAutoMail(admin, { ...DAILY, scheduleTime: '18:00' });
    const later = await newAutoMail(admin, { ...DAILY, scheduleTime: '20:00' });
    const { upcomingRuns } = await admin.ok('GET', '/dashboard');
    expect(times(upcomingRuns)).toEqual([at(18), at(20), at(18, 1), at(18, 1), at(18, 1)]);
    expect(upcomingRuns.slice(0, 2)).toMatchObject([
      { reportId: sameTime.id },
      { reportId: later.id },
    ]);
  });

  it('promises today for a schedule that covers another period', async () => {
    const dayOfWeek = new Date(at(12)).getUTCDay() || 7;
    expect((await edit(ran[1]!, { schedule: 'Weekly', dayOfWeek })).nextRun).toBe(at(18));
    expect((await edit(ran[1]!, { schedule: 'Daily' })).nextRun).toBe(at(18, 1));
  });
});

it('keeps the slot of a period that Run Now has mailed', async () => {
  const report = await newAutoMail(admin, { ...DAILY, scheduleTime: '18:00' });
  const day = at(12, -1).slice(0, 10);
  await runNow(admin, report, { startDate: day, endDate: day });
  expect((await edit(report.id, { scheduleTime: '19:00' })).nextRun).toBe(at(19));
});

it('promises no run of a report that it has deleted', async () => {
  const { id } = await newAutoMail(admin);
  expect((await admin.ok('DELETE', `/reports/auto-mail/${id}`)).nextRun).toBeNull();
});
