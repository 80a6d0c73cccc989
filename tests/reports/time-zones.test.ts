import { afterAll, beforeAll, expect, it } from 'vitest';
import type { Client } from '../harness/client.ts';
import { autoMailFields, deliveryWhen } from '../harness/mail.ts';
import { almanac } from '../harness/process.ts';
import { newReport, runToEnd } from '../harness/reports.ts';
import { type Server, startServer, temporaryFolder } from '../harness/server.ts';
import { storeReportsIn } from '../harness/stored-reports.ts';

const CAUSE = 'is BST, an ambiguous abbreviation. Use a name such as Europe/London or Asia/Dhaka';

let server: Server;
let admin: Client;

beforeAll(async () => {
  server = await startServer();
  admin = await server.admin();
});
afterAll(() => server?.stop());

it('refuses an abbreviation wherever a zone is set or changed', async () => {
  const { id } = await newReport(admin, 'SELECT 1');
  const timeZone = 'BST';
  const answers = await Promise.all([
    admin.post('/reports/instant', { name: 'A report', query: 'SELECT 1', timeZone }),
    admin.put(`/reports/instant/${id}`, { timeZone }),
    admin.post('/reports/auto-mail', autoMailFields({ timeZone })),
    admin.post('/reports/preview', { query: 'SELECT 1', timeZone }),
    admin.post('/reports/schedule-preview', { schedule: 'Daily', timeZone }),
  ]);
  expect(answers.map(({ status, body }) => [status, body.errors])).toEqual(
    answers.map(() => [400, { timeZone: `timeZone ${CAUSE}` }]),
  );
});

it('does not set up a new installation in one', async () => {
  const env = { PORT: '0', DATA_DIR: temporaryFolder(), TIME_ZONE: 'BST' };
  const { code, output } = await almanac(['start'], env);
  expect(output).toContain(`TIME_ZONE ${CAUSE}`);
  expect(code).toBe(1);
});

it('keeps an installation and its reports working in one, and says how it is read', async () => {
  const ids = await storeReportsIn('BST', server, { TIME_ZONE: 'BST' });
  const instant = `/reports/instant/${ids.instant}`;
  const autoMail = `/reports/auto-mail/${ids.autoMail}`;
  await expect
    .poll(server.output)
    .toContain(`TIME_ZONE ${CAUSE}. Until then it is read as Asia/Dhaka (UTC+06:00).`);
  expect(await newReport(admin, 'SELECT 1')).toMatchObject({ timeZone: 'BST' });

  for (const path of [instant, autoMail]) {
    const whole = { ...(await admin.ok('GET', path)), name: 'Renamed' };
    expect(await admin.ok('PUT', path, whole)).toMatchObject({ name: 'Renamed', timeZone: 'BST' });
    expect((await admin.put(path, { timeZone: 'IST' })).status).toBe(400);
  }
  await admin.ok('POST', `${autoMail}/pause`);
  await admin.ok('POST', `${autoMail}/activate`);
  expect((await admin.list('/reports/auto-mail')).reports).toMatchObject([{ timeZone: 'BST' }]);

  expect(await runToEnd(admin, ids.instant)).toMatchObject({ status: 'completed' });
  const delivery = await deliveryWhen(admin, (await admin.ok('POST', `${autoMail}/run`)).id);
  expect(delivery).toMatchObject({ status: 'sent' });

  const query = "SELECT datetime(1752580800, 'unixepoch', 'localtime')";
  const noon = async () =>
    (await admin.ok('POST', '/reports/preview', { query, reportId: ids.instant })).rows;
  expect(await noon()).toEqual([['2025-07-15 18:00:00']]);
  await admin.ok('PUT', instant, { timeZone: 'Europe/London' });
  expect(await noon()).toEqual([['2025-07-15 13:00:00']]);
});
