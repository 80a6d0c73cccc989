import { createHash } from 'node:crypto';
import { afterAll, beforeAll, expect, test } from 'vitest';
import type { Client } from '../harness/client.ts';
import { dataUrl, PNG } from '../harness/logos.ts';
import { type Server, startServer } from '../harness/server.ts';
import { newPostgresDatabase } from '../stack/shared.ts';
import { describeWith } from '../stack/skip.ts';
import {
  ADMIN,
  click,
  dialog,
  downloadFrom,
  expectAccessible,
  expectCount,
  expectFitsPhone,
  expectText,
  fill,
  openPage,
} from './harness.ts';
import { expectTableFits } from './tables.ts';

const describeBrowser = await describeWith('chromium');
const describePostgres = await describeWith('postgres');

describeBrowser('administration', () => {
  let server: Server;
  let admin: Client;
  beforeAll(async () => {
    server = await startServer({ demo: true });
    admin = await server.admin();
  });
  afterAll(() => server?.stop());

  test('shows health, figures and activity, and makes a backup to download', async () => {
    const page = await openPage(`${server.url}/database`, {
      as: ADMIN,
      prepare: ({ clock }) => clock.install(),
    });
    for (const name of ['Database', 'Email Service', 'Storage', 'Performance']) {
      await expectText(page.getByRole('group', { name, exact: true }), /Healthy|Warning/);
    }
    await expectText(page.getByRole('group', { name: 'Total Users' }), /\b3\s+3 active/);
    await expectText(page.getByRole('group', { name: 'Total Reports' }), /\b9\b/);
    await expectText(page.getByRole('group', { name: 'Emails Sent' }), /\b0\b/);
    await expectText(page.getByRole('group', { name: 'Database Size' }), 'Last backup: never');
    await expectText(page.getByRole('region', { name: 'Recent Activity' }), /Live[^]*signed in/i);
    const backups = page.getByRole('region', { name: 'Backups' });
    await expectText(backups, /No backups yet[^]*neither SECRET_KEY nor an external warehouse/);

    const health = await admin.ok('GET', '/admin/system-health');
    await page.route(
      '**/system-health',
      (route) => route.fulfill({ json: { ...health, storage: 'error' } }),
      { times: 1 },
    );
    await page.clock.fastForward(30_000);
    const storage = page.getByRole('group', { name: 'Storage', exact: true });
    expect(await page.getByRole('heading', { level: 1 }).innerText()).toBe(
      'Database Administration',
    );
    await expectText(storage.locator('[data-tone=error]'), 'Error');

    await page.getByRole('button', { name: 'Backup Now' }).dblclick();
    await expectText(page, 'Backup completed successfully!');
    const { bytes } = await downloadFrom(backups.getByRole('button', { name: 'Download' }));
    const sha256 = createHash('sha256').update(bytes).digest('hex');
    expect((await admin.list('/admin/backups')).backups).toMatchObject([{ sha256 }]);
    await expectAccessible(page);
    await expectFitsPhone(page);
    await click(backups, 'Delete');
    await click(dialog(page, 'Delete Backup'), 'Delete');
    await expectCount(page.getByRole('dialog'), 0);
    await expectCount(backups.getByRole('button', { name: 'Download' }), 0);

    const { id } = await admin.ok('POST', '/admin/backup');
    await click(page, 'Refresh');
    await backups.getByRole('button', { name: 'Download' }).waitFor();
    await admin.ok('DELETE', `/admin/backups/${id}`);
    await click(backups, 'Download');
    await expectText(page, /The file was not downloaded\. Backup not found/);
  });

  test('cleans up, searches the logs and generates the performance report', async () => {
    const [report] = (await admin.list('/reports/instant')).reports;
    const range = { startDate: '2025-01-01', endDate: '2025-01-31' };
    const { id } = await admin.ok('POST', `/reports/instant/${report.id}/execute`, range);
    await expect
      .poll(async () => (await admin.ok('GET', `/reports/executions/${id}`)).status)
      .toBe('completed');
    const page = await openPage(`${server.url}/database`, { as: ADMIN });
    await expectText(
      page.getByRole('region', { name: 'Database Operations' }),
      'older than 30 days',
    );
    await click(page, 'Cleanup');
    await expectText(page.getByRole('alert'), /\b0 log/);

    await click(page, 'View Logs');
    const logs = dialog(page, 'System Logs');
    await logs.getByRole('table').waitFor();
    await expectAccessible(page);
    await expectFitsPhone(page);
    const [line] = (await admin.list('/admin/logs')).logs;
    await fill(logs, { 'Search logs': 'nothing has logged this' });
    await expectText(logs, 'No log lines match');
    await fill(logs, { 'Search logs': line.message });
    await logs.getByLabel('Filter by time').selectOption('Last hour');
    await expectText(logs.getByRole('table'), line.message);
    await click(logs, 'Close');

    await click(page, 'Generate');
    const performance = dialog(page, 'Performance Report');
    await expectText(performance.getByRole('table'), report.name);
    await expectAccessible(page);
    await expectFitsPhone(page);
    const csv = await downloadFrom(performance.getByRole('button', { name: 'CSV' }));
    expect(csv.bytes.toString()).toContain(report.name);
  });

  test('previews and saves the branding, and says what is wrong with a logo', async () => {
    const page = await openPage(`${server.url}/branding`, { as: ADMIN, allow: [/status of 400/] });
    const logo = page.getByRole('group', { name: 'Logo' });
    const choose = (name: string, mimeType: string, buffer: Buffer) =>
      logo.locator('input').setInputFiles({ name, mimeType, buffer });
    await fill(page, { 'Company Name': 'Acme & Søn', 'Pick a colour': '#0b7a5a' });
    await expectText(page.getByRole('region', { name: 'Preview' }), 'Acme & Søn');
    await page.getByRole('combobox', { name: 'Paper' }).click();
    await page.getByRole('option', { name: 'Letter' }).click();

    await choose('logo.svg', 'image/svg+xml', Buffer.from('<svg/>'));
    await expectText(logo, 'not a PNG or JPEG');
    await choose('logo.png', 'image/png', PNG.subarray(0, -20));
    await expectText(logo, 'up to 300 KB');
    await click(page, 'Save Branding');
    await expectText(logo, 'damaged or incomplete');
    await choose('logo.png', 'image/png', PNG);
    await expect.poll(() => logo.getByRole('img').getAttribute('src')).toBe(dataUrl(PNG));
    await click(page, 'Save Branding');
    await expectText(page, 'The branding was saved.');
    const saved = { companyName: 'Acme & Søn', colour: '#0b7a5a', paper: 'Letter' };
    expect(await admin.ok('GET', '/admin/branding')).toEqual({ ...saved, logo: dataUrl(PNG) });
    await expectAccessible(page);
    await expectFitsPhone(page);

    // Another admin's change to another field is kept.
    await admin.ok('PUT', '/admin/branding', { paper: 'A4' });
    await click(logo, 'Remove Logo');
    await click(page, 'Save Branding');
    await expect
      .poll(() => admin.ok('GET', '/admin/branding'))
      .toEqual({ ...saved, paper: 'A4', logo: null });
  });

  test('words each operation that fails', async () => {
    const page = await openPage(`${server.url}/database`, { as: ADMIN, allow: [/status of 500/] });
    await page.route(/admin\/(backup|cleanup-logs|performance-report)$/, (route) =>
      route.fulfill({ status: 500 }),
    );
    for (const [button, message] of [
      ['Backup Now', 'Backup failed. Please try again.'],
      ['Cleanup', 'Log cleanup failed. Please try again.'],
      ['Generate', 'Failed to generate performance report. Please try again.'],
    ]) {
      await click(page, button);
      await expectText(page, message);
    }
  });

  test('shows mail in the outbox as not sent, with its files and its HTML in a sandbox', async () => {
    const report = await admin.ok('POST', '/reports/auto-mail', {
      name: 'Markup',
      query: `SELECT '<b>bold</b>' AS note, 5 AS amount`,
      chart: { type: 'bar', x: 'note', y: ['amount'] },
      schedule: 'Quarterly',
      scheduleTime: '09:00',
      mailFrom: 'reports@example.com',
      mailTo: [`${'cfo'.repeat(20)}@${'subsidiary'.repeat(6)}.example.com`],
      mailBcc: ['archive@example.com'],
      mailSubject: 'Notes <i>as typed</i>',
      mailBody: 'Attached.',
    });
    const { id } = await admin.ok('POST', `/reports/auto-mail/${report.id}/run`, {});
    await expect
      .poll(async () => (await admin.ok('GET', `/reports/deliveries/${id}`)).status)
      .toBe('sent');

    const page = await openPage(`${server.url}/outbox`, { as: ADMIN });
    await expectText(page, /These messages were not sent[^]*Notes <i>as typed<\/i>/);
    await expectAccessible(page);
    await expectFitsPhone(page);
    await expectTableFits(page);
    await click(page, 'Notes <i>as typed</i>');
    const mail = page.getByRole('dialog');
    await expectText(mail, /Not sent[^]*To\s+cfo\S+example.com\s+BCC\s+archive@example.com/);
    await expectText(mail.frameLocator('iframe').locator('body'), '<b>bold</b>');
    const chart = mail.frameLocator('iframe').locator('img[src^="data:"]');
    await expect.poll(() => chart.evaluate((img: any) => img.naturalWidth)).toBe(1200);
    expect(await mail.locator('iframe').getAttribute('sandbox')).not.toMatch(/scripts|same-origin/);
    await expectAccessible(page);
    await expectFitsPhone(page);
    const file = await downloadFrom(mail.getByRole('button', { name: /\.csv/ }));
    expect(file.bytes.toString()).toContain('<b>bold</b>');
    await mail.getByRole('tab', { name: 'Plain Text' }).click();
    await expectText(mail, 'Attached.');
  });

  describePostgres('with PostgreSQL', () => {
    test('adds, tests, edits and deletes a data source, and never shows its password', async () => {
      const url = new URL(await newPostgresDatabase());
      url.password ||= 'not-to-be-shown';
      const page = await openPage(`${server.url}/data-sources`, { as: ADMIN });
      await expectText(page.getByRole('region'), 'built in');
      await expectCount(page.getByRole('button', { name: 'Delete' }), 0);

      await click(page, 'Add Data Source');
      const form = dialog(page, 'Add Data Source');
      await fill(form, { 'Connection URL': 'ledger' });
      await click(form, 'Add Data Source');
      await expectText(
        form,
        /Data source name is required[^]*The URL must start with postgres:\/\/ or mysql:\/\//,
      );
      await expectAccessible(page);
      await fill(form, { Name: 'Ledger', 'Connection URL': `${url}_missing` });
      await click(form, 'Add Data Source');
      const card = page.getByRole('region', { name: /^Ledger/ });
      await click(card, 'Test');
      await expectText(card, /The connection failed: .*does not exist/);

      await click(card, 'Edit');
      await fill(page, { 'Connection URL': url.href });
      await click(page, 'Save');
      await expect.poll(() => card.innerText()).not.toContain('_missing');
      await click(card, 'Edit');
      await fill(page, { Name: 'Ledger 2' });
      await click(page, 'Save');
      await click(card, 'Test');
      await expectText(card, /The connection works\.[^]*superuser/);
      expect(await page.content()).not.toContain(`:${url.password}@`);
      await expectAccessible(page);
      await expectFitsPhone(page);

      const { id } = (await admin.list('/admin/data-sources')).dataSources.at(-1);
      await admin.ok('POST', '/reports/preview', { query: 'SELECT 1', dataSourceId: id });
      await click(card, 'Delete');
      await click(dialog(page, 'Delete Data Source'), 'Delete');
      await expectText(page, 'Data source deleted successfully!');
      await expectCount(card, 0);

      await page.goto('/audit/activity?q=previewed');
      await page.getByRole('button', { name: 'Show details' }).first().click();
      await expectText(page, /Data source\s+Ledger 2/);
    });
  });
});
