import { beforeAll, expect, it } from 'vitest';
import { refusal, summaries } from '../access/helpers.ts';
import { type Client, grant, newUser } from '../harness/client.ts';
import { testClock } from '../harness/clock.ts';
import { newAutoMail } from '../harness/mail.ts';
import { endOf, MARCH, newReport } from '../harness/reports.ts';
import { startServer } from '../harness/server.ts';

const MISSING = 'Please select both start and end dates';
const TWO_YEARS = { startDate: '2024-01-01', endDate: '2025-12-31' };

let admin: Client;
beforeAll(async () => {
  const clock = testClock('2026-06-30T22:30:00Z');
  admin = await (await startServer({ clock })).admin();
});

const execute = ({ id }, body: object) => admin.post(`/reports/instant/${id}/execute`, body);

it('runs a report that uses no date without any, and dates its files by the day of the run', async () => {
  const fields = { name: 'Stock', timeZone: 'Asia/Tokyo', fileName: 'Stock {{end_date}}' };
  const report = await newReport(admin, "SELECT ':start_date' -- :end_date", fields);
  const run = await endOf(admin, (await execute(report, {})).body.id);
  expect(run).toMatchObject({ status: 'completed', startDate: null, endDate: null });
  const { headers } = await admin.get(run.downloadUrl);
  expect(headers.get('content-disposition')).toContain('Stock 2026-07-01.csv');
  expect(await summaries(admin, { resourceId: report.id })).toContain(
    'admin ran the instant report "Stock"',
  );

  expect((await execute(report, { startDate: null, endDate: null })).status).toBe(202);
  expect((await execute(report, MARCH)).body).toMatchObject(MARCH);
  expect((await execute(report, { startDate: MARCH.startDate })).body.errors).toEqual({
    endDate: MISSING,
  });
});

it('wants both dates if a section or a query of choices uses one', async () => {
  const sections = [{ query: 'SELECT 1' }, { query: 'SELECT :end_date_exclusive' }];
  const day = { name: 'day', type: 'choice', choicesQuery: 'SELECT :start_date', optional: true };
  for (const fields of [{ sections }, { parameters: [day] }]) {
    const { status, body } = await execute(await newReport(admin, 'SELECT 1', fields), {});
    expect([status, body.errors]).toEqual([400, { startDate: MISSING, endDate: MISSING }]);
  }
});

it('takes a longer range once an admin allows it', async () => {
  const query = 'SELECT :start_date';
  const [report, mail] = [await newReport(admin, query), await newAutoMail(admin, { query })];
  const ask = (dates) =>
    Promise.all([
      execute(report, dates),
      admin.post(`/reports/auto-mail/${mail.id}/run`, dates),
      admin.post('/reports/preview', { query, reportId: report.id, ...dates }),
    ]);
  const thrice = (answer) => [answer, answer, answer];
  expect(report.maxRangeDays).toBe(365);
  expect((await ask(TWO_YEARS)).map(refusal)).toEqual(
    thrice([400, 'Date range cannot exceed 365 days']),
  );

  await admin.ok('PUT', `/reports/instant/${report.id}`, { maxRangeDays: 730 });
  await admin.ok('PUT', `/reports/auto-mail/${mail.id}`, { maxRangeDays: 730 });
  expect((await ask(TWO_YEARS)).map(({ status }) => status)).toEqual([202, 202, 200]);
  expect((await ask({ ...TWO_YEARS, endDate: '2026-01-01' })).map(refusal)).toEqual(
    thrice([400, 'Date range cannot exceed 730 days']),
  );
});

it('lets only admins change the longest range', async () => {
  const { id } = await newReport(admin, 'SELECT 1', { maxRangeDays: 400 });
  const editor = await newUser(admin);
  await grant(admin, editor, 'instant_report', id, 'write');
  const path = `/reports/instant/${id}`;
  expect(refusal(await editor.put(path, { maxRangeDays: 401 }))).toEqual([
    403,
    "Only an administrator can change a report's longest range of dates.",
  ]);
  expect((await editor.ok('PUT', path, { name: 'B', maxRangeDays: 400 })).maxRangeDays).toBe(400);
  for (const maxRangeDays of [0, 1.5, 36_526, '400'])
    expect((await admin.put(path, { maxRangeDays })).body.errors.maxRangeDays).toMatch(
      /1 to 36525/,
    );
});
