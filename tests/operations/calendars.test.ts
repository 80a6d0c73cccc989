import { afterAll, beforeAll, expect, test } from 'vitest';
import { type Client, newUser } from '../harness/client.ts';
import { newAutoMail } from '../harness/mail.ts';
import { type Server, startServer } from '../harness/server.ts';

const PATH = '/admin/calendars';

let server: Server;
let admin: Client;

beforeAll(async () => {
  server = await startServer();
  admin = await server.admin();
});
afterAll(() => server?.stop());

test('a calendar is created, edited and deleted, and the audit tells each step', async () => {
  const holidays = ['2026-12-31', '2026-12-24', '2026-12-24'];
  const made = await admin.ok('POST', PATH, {
    name: 'Munich',
    country: 'de',
    region: 'by',
    holidays,
  });
  const path = `${PATH}/${made.id}`;
  expect(made).toMatchObject({
    weekend: [6, 7],
    country: 'DE',
    region: 'BY',
    holidays: ['2026-12-24', '2026-12-31'],
    version: 1,
  });
  expect(await admin.ok('PUT', path, made)).toEqual(made);
  const { calendars } = await (await newUser(admin)).list('/calendars');
  expect(calendars).toEqual([{ id: made.id, name: 'Munich' }]);

  const edit = { country: 'AT', holidays: ['2026-12-24', '2027-01-02'], version: 1 };
  expect(await admin.ok('PUT', path, edit)).toMatchObject({
    name: 'Munich',
    region: null,
    version: 2,
  });
  expect((await admin.put(path, edit)).body.code).toBe('stale_version');

  const report = await newAutoMail(admin, {
    name: 'Close',
    schedule: 'Daily',
    calendarId: made.id,
  });
  expect(await admin.delete(path)).toMatchObject({
    status: 409,
    body: { message: 'This calendar is still in use by: Close' },
  });
  await admin.ok('PUT', `/reports/auto-mail/${report.id}`, { calendarId: null });
  await admin.ok('DELETE', path);
  expect((await admin.get(path)).status).toBe(404);
  expect((await admin.list(PATH)).total).toBe(0);

  const { events } = await admin.list('/audit/events', { filter: { resourceId: made.id } });
  expect(events.map(({ summary }) => summary)).toEqual([
    'admin deleted the calendar "Munich"',
    'admin changed the country, region and own days off of the calendar "Munich"',
    'admin created the calendar "Munich"',
  ]);
  expect(events[1].changes.slice(2)).toEqual([
    { field: 'daysOffAdded', before: null, after: ['2027-01-02'] },
    { field: 'daysOffRemoved', before: null, after: ['2026-12-31'] },
  ]);
  expect((await admin.list('/audit/subjects', { filter: { type: 'calendar' } })).subjects).toEqual([
    { id: made.id, type: 'calendar', name: 'Munich', deleted: true },
  ]);
});

test.each([
  [{ name: ' ' }, 'name', 'Calendar name is required'],
  [{ weekend: [1, 2, 3, 4, 5, 6, 7] }, 'weekend', 'at least one working day'],
  [{ weekend: [0] }, 'weekend', 'from 1 (Monday) to 7 (Sunday)'],
  [{ country: 'XX' }, 'country', 'the country "XX"'],
  [{ country: 'DE', region: 'TX' }, 'region', 'Germany has no region "TX"'],
  [{ region: 'BY' }, 'country', 'Choose the country'],
  [{ holidays: ['2026-01-02', '03/04/2026'] }, 'holidays', '"03/04/2026" is not a date'],
  [{ holidays: ['2026-02-30'] }, 'holidays', '"2026-02-30" is not a date'],
  [{ holidays: ['0226-12-24'] }, 'holidays', '0226-12-24 is not in the years'],
  [{ holidays: Array(2001).fill('x') }, 'holidays', 'at most 2,000'],
])('refuses bad input by its field (%#)', async (fields, field, cause) => {
  const { status, body } = await admin.post(PATH, { name: 'Bad', ...fields });
  expect([status, body.errors]).toEqual([400, { [field]: expect.stringContaining(cause) }]);
});

test('of two with one name only one is made, and a repeat gets its first answer', async () => {
  const send = (key: string) => admin.post(PATH, { name: 'Twin' }, { 'idempotency-key': key });
  const answers = await Promise.all([send('0'), send('1')]);
  const statuses = answers.map(({ status }) => status);
  expect(statuses.toSorted()).toEqual([201, 409]);
  const winner = statuses.indexOf(201);
  expect((await send(String(winner))).body).toEqual(answers[winner].body);
});

test("previews a draft's year", async () => {
  const draft = { country: 'DE', region: 'BY', holidays: ['2026-12-24', '2027-12-24'], year: 2026 };
  const { daysOff, workingDays } = await admin.ok('POST', `${PATH}/preview`, draft);
  expect(daysOff).toContainEqual({ date: '2026-01-06', name: 'Epiphany', onWeekend: false });
  expect(daysOff.slice(-3)).toMatchObject([
    { date: '2026-12-24', onWeekend: false },
    { date: '2026-12-25', onWeekend: false },
    { date: '2026-12-26', onWeekend: true },
  ]);
  // 261 weekdays, less nine of Bavaria's holidays and one of the company's.
  expect(workingDays).toBe(251);
});
