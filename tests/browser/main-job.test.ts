import { afterAll, beforeAll, expect, test } from 'vitest';
import { newAutoMail } from '../harness/mail.ts';
import { ADMIN_PASSWORD, type Server, startServer } from '../harness/server.ts';
import { until } from '../harness/wait.ts';
import { describeWith } from '../stack/skip.ts';
import { click, dialog, downloadFrom, expectText, fill, openPage, signIn } from './harness.ts';

const describe = await describeWith('chromium');

const FILE =
  'Customer,Sold,Amount\nAcme,2025-03-01,120.25\nZoë,2025-03-31,80.75\nElm,2025-04-01,9.99\n';
const ALL_SALES = 'SELECT customer, amount FROM sales';

// This is the one browser test that plain `npm test` runs, so keep it short.
describe('the main job', () => {
  let server: Server;
  beforeAll(async () => void (server = await startServer()));
  afterAll(() => server?.stop());

  test('sign in, upload a file, report on it, and find its scheduled mail in the outbox', async () => {
    const admin = await server.admin();
    await admin.ok('POST', '/uploads', {
      name: 'Sales',
      tableName: 'sales',
      createTable: true,
      columnMapping: 'Customer:customer, Sold:sold_on, Amount:amount',
    });
    const page = await openPage(`${server.url}/login`);
    // The menu's entries are links, whichever role they carry.
    const goTo = (screen: string) =>
      page
        .locator('a')
        .filter({ hasText: new RegExp(`^${screen}$`) })
        .first()
        .click();
    await signIn(page, { username: 'admin', password: ADMIN_PASSWORD });

    await goTo('Master Upload');
    await click(page, 'Upload Data');
    const upload = page.getByRole('dialog');
    const file = { name: 'sales.csv', mimeType: 'text/csv', buffer: Buffer.from(FILE) };
    await upload.locator('input[type=file]').setInputFiles(file);
    await click(upload, 'Process Upload');
    await expectText(page, 'Upload successful! 3 records inserted.');
    await page.goto('/instant-reports');

    await click(page, 'Create Report');
    const form = dialog(page, 'Create Instant Report');
    await fill(form, { 'Report Name': 'March sales' });
    await form
      .getByRole('textbox', { name: 'SQL Query' })
      .fill(`${ALL_SALES} WHERE sold_on BETWEEN :start_date AND :end_date ORDER BY 1`);
    await click(form, 'Create Report');
    await click(page, 'Run Report');
    const run = dialog(page, 'Run Report');
    await fill(run, { 'Start Date': '2025-03-01', 'End Date': '2025-03-31' });
    await click(run, 'Run Report');
    await expectText(page, 'Report generated successfully! Download options are ready.');
    const result = await downloadFrom(
      page.getByRole('button', { name: 'CSV', exact: true }).first(),
    );
    expect(result.bytes.toString()).toBe('\uFEFFcustomer,amount\r\nAcme,120.25\r\nZoë,80.75\r\n');

    const { nextRun } = await newAutoMail(admin, {
      query: `${ALL_SALES} ORDER BY 1`,
      mailTo: ['cfo@example.com'],
      mailSubject: 'All sales',
      scheduleTime: server.clock.in(120_000).slice(11, 16),
    });
    server.clock.advanceTo(nextRun);
    const sent = { filter: { trigger: 'schedule', status: 'sent' } };
    await until(async () => (await admin.list('/reports/deliveries', sent)).total, 1);
    await goTo('Outbox');
    await page.getByText('All sales', { exact: true }).click();
    const mail = page.getByRole('dialog');
    await expectText(mail, 'cfo@example.com');
    const attached = await downloadFrom(mail.getByRole('button', { name: /\.csv/ }));
    expect(attached.bytes.toString()).toBe(
      '\uFEFFcustomer,amount\r\nAcme,120.25\r\nElm,9.99\r\nZoë,80.75\r\n',
    );
  });
});
