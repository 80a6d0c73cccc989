import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { newUser } from '../harness/client.ts';
import { csvRows, newReport } from '../harness/reports.ts';
import { describeWith } from '../stack/skip.ts';
import { click, dialog, downloadFrom, expectCount, expectText, fill, openPage } from './harness.ts';
import {
  AS_ADMIN,
  asUser,
  buttonsOf,
  card,
  MARCH,
  startServerWithSales,
} from './report-screens.ts';

const describe = await describeWith('chromium');

const BY_REGION = `SELECT customer FROM sales
WHERE region IN (:region) AND sold_on BETWEEN :start_date AND :end_date ORDER BY 1`;
const REPORTS = ['by region', 'margins', 'orders', 'returns', 'targets'].map(
  (of) => `Monthly ${of}`,
);

const menu = (page: Page, name: string) =>
  page.getByRole('navigation', { name: 'Main' }).getByRole('link', { name }).click();

describe('A department', () => {
  test('is set up in under fifteen actions, and each manager sees only their region', async () => {
    const server = await startServerWithSales();
    const admin = await server.admin();
    const staff = await Promise.all(
      Array.from({ length: 10 }, (_, n) => newUser(admin, { email: `p${n}@sales.example.com` })),
    );
    const outsider = await newUser(admin);
    const parameters = [{ name: 'region', type: 'text', from: 'user.attributes.region' }];
    for (const name of [...REPORTS, 'Payroll'])
      await newReport(admin, BY_REGION, { name, parameters });

    const page = await openPage(`${server.url}/dashboard`, AS_ADMIN);
    const [group, move, share] = ['Create Group', 'Move to a Folder', 'Share'].map((name) =>
      dialog(page, name),
    );
    // Each is one click, or one input filled in.
    const actions = [
      () => menu(page, 'Groups'),
      () => click(page, 'Create Group'),
      () => fill(group, { 'Group Name': 'Sales' }),
      () => fill(group, { Members: '@sales.' }),
      () => click(group, 'Add All 10 Matches'),
      () => click(group, 'Create Group'),
      () => menu(page, 'Instant Reports'),
      () => fill(page, { 'Search reports': 'monthly' }),
      () => click(page, 'Move All Matches'),
      () => fill(move, { 'New Folder': 'Monthly' }),
      () => click(move, 'Move'),
      () => click(page, 'Share Folder'),
      () => click(share, 'Add the group Sales'),
      () => click(share, 'Share'),
    ];
    expect(actions.length).toBeLessThan(15);
    for (const act of actions) await act();
    await share.waitFor({ state: 'detached' });

    expect((await admin.list('/admin/access')).total).toBe(1);
    for (const person of staff) {
      const { reports } = await person.list('/reports/instant');
      expect(reports.map(({ name }) => name)).toEqual(REPORTS);
      expect(reports.map(({ can }) => can)).toEqual(Array(5).fill({ write: false, execute: true }));
    }
    expect((await outsider.list('/reports/instant')).total).toBe(0);

    const [north, south] = staff;
    await admin.ok('PUT', `/admin/users/${north.user.id}`, { attributes: { region: ['North'] } });
    const southern = {
      name: 'South',
      memberIds: [south.user.id],
      attributes: { region: ['South'] },
    };
    await admin.ok('POST', '/admin/groups', southern);

    async function runAs(manager, region: string, customers: string[]) {
      const own = await openPage(`${server.url}/instant-reports`, {
        ...asUser(manager),
        allow: [/404/],
      });
      const report = card(own, REPORTS[0]);
      await report.waitFor();
      expect(await buttonsOf(report)).toEqual(['More actions', 'Run Report']);
      await click(report, 'Run Report');
      const run = dialog(own, 'Run Report');
      await expectText(run, `Limited to your region: ${region}`);
      await fill(run, MARCH);
      await click(run, 'Run Report');
      await expect.poll(() => own.locator('tbody tr').allInnerTexts()).toEqual(customers);
      const { bytes } = await downloadFrom(own.getByRole('button', { name: 'CSV' }));
      expect(csvRows(bytes).flat()).toEqual(['customer', ...customers]);
      return own;
    }
    const northern = await runAs(north, 'North', ['Acme', 'Birch']);
    const other = await runAs(south, 'South', ['Cedar']);

    await other.goto(await northern.getByRole('link', { name: 'Details' }).getAttribute('href'));
    await expectText(other, 'not found');
    await other.goto(northern.url());
    await expect.poll(() => other.locator('tbody tr').allInnerTexts()).toEqual(['Cedar']);
    await other.goto('/instant-reports/executions');
    await expectCount(other.locator('tbody tr'), 2);
    await expectCount(other.locator('tbody tr', { hasText: 'South' }), 2);
  });
});
