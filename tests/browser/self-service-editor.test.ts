import type { Locator, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type Client, grant, newUser } from '../harness/client.ts';
import type { Server } from '../harness/server.ts';
import { describeWith } from '../stack/skip.ts';
import {
  click,
  dialog,
  expectAccessible,
  expectCount,
  expectFitsPhone,
  expectText,
  fill,
  openPage,
} from './harness.ts';
import {
  AS_ADMIN,
  asUser,
  card,
  cellsOf,
  choose,
  region,
  startServerWithSales,
} from './report-screens.ts';

const describe = await describeWith('chromium');

const REGIONS = 'SELECT DISTINCT region FROM sales ORDER BY 1';
const CUSTOMERS = 'SELECT rowid, customer FROM sales WHERE region = :region ORDER BY 2';
const ROWS = 'SELECT customer FROM sales WHERE :customers IS NULL OR rowid IN (:customers)';

function group(scope: Page | Locator, name: string): Locator {
  return scope.getByRole('group', { name, exact: true });
}

function picker(scope: Locator, name: string): Locator {
  return scope.getByRole('combobox', { name, exact: true });
}

async function pick(input: Locator, option: string): Promise<void> {
  await input.click();
  await input.page().getByRole('option', { name: option }).last().click();
}

describe('Building a self-service report', () => {
  let server: Server;
  let admin: Client;
  beforeAll(async () => {
    server = await startServerWithSales();
    admin = await server.admin();
  });
  afterAll(() => server.stop());

  const queriesRun = async () =>
    (await admin.list('/audit/events', { filter: { type: 'QueryPreviewed' } })).total;

  test('an admin gives it choices that depend on each other, tries them and previews it', async () => {
    const page = await openPage(`${server.url}/instant-reports?create=1`, AS_ADMIN);
    const form = dialog(page, 'Create Instant Report');
    const [first, second] = [group(form, 'Parameter 1'), group(form, 'Parameter 2')];
    await fill(form, {
      'Report Name': 'Customers',
      'SQL Query': 'SELECT customer FROM sales WHERE rowid IN (:customers)',
    });
    await click(form, 'Add :customers');
    await first.getByLabel('Type').selectOption('Choice');
    await click(first, 'A Query');
    await fill(first, { 'Choices Query': CUSTOMERS });
    await click(first, 'Options');
    await first.getByLabel('Several values').check();
    await first.getByLabel('Blank means all').check();
    await expectText(
      form,
      'For blank to mean all, write (:customers IS NULL OR col IN (:customers))',
    );
    await fill(form, { 'SQL Query': ROWS });

    await click(form, 'Add Parameter');
    await fill(second, { Parameter: 'region', Label: 'Region' });
    await expectText(first, 'Move :region above :customers');
    await click(form, 'Move parameter 2 up');
    await expectCount(first.locator('[aria-label="Move parameter 1 down"]:focus'), 1);
    await expectCount(form.getByRole('alert'), 0);
    await first.getByLabel('Type').selectOption('Choice');
    await click(first, 'A Query');
    await fill(first, { 'Choices Query': REGIONS });
    await click(second, 'Try');
    await expectText(second, 'These choices depend on Region');
    expect(await queriesRun()).toBe(0);

    await pick(picker(first, 'Default'), 'North');
    await click(second, 'Try');
    await expectText(second, '3 choices, for Region: North');
    expect((await cellsOf(region(second, 'Choices of Customers'))).flat().join(' ')).toBe(
      'Value Label 1 Acme 2 Birch 5 Elm',
    );
    await picker(second, 'Default').fill('birch');
    await page.keyboard.press('Enter');
    await page.keyboard.press('Tab');
    expect(await queriesRun()).toBe(2);
    await expectAccessible(page);
    await expectFitsPhone(page);

    // An optional parameter starts with its default, and is "All" once that is removed.
    await click(form, 'Open in Editor');
    const preview = region(page, 'Preview');
    const expectRows = (names: string[]) =>
      expect
        .poll(async () => (await cellsOf(region(page, 'Result rows'))).flat().slice(1))
        .toEqual(names);
    await expectRows(['Birch']);
    await expectCount(preview.getByLabel('Start Date'), 0);
    await picker(preview, 'Customers').press('Backspace');
    await click(preview, 'Refresh');
    await expectRows(['Acme', 'Birch', 'Cedar', 'Delta', 'Elm']);
    await picker(preview, 'Region').fill('Nowhere');
    await click(preview, 'Refresh');
    await expectText(preview, 'not among its choices');
    await picker(preview, 'Region').fill('sou');
    await page.getByRole('option', { name: 'South' }).click();
    await pick(picker(preview, 'Customers'), 'Cedar');
    await page.keyboard.press('Control+Enter');
    await expectRows(['Cedar']);

    await fill(group(page, 'Section 1'), { 'SQL Query': `${ROWS} AND sold_on > :start_date` });
    await fill(preview, { 'Start Date': '2020-01-01', 'End Date': '2025-12-31' });
    await page.keyboard.press('Enter');
    await expectText(preview, 'Date range cannot exceed 365 days');
    await group(page, 'More Options').getByRole('button', { expanded: false }).first().click();
    await fill(page, { 'Longest Date Range': '3000' });
    await picker(preview, 'Customers').press('Backspace');
    await click(preview, 'Refresh');
    await expectRows(['Acme', 'Birch', 'Cedar', 'Delta', 'Elm']);
    await click(page, 'Create Report');
    await card(page, 'Customers').waitFor();

    await choose(card(page, 'Customers'), 'Schedule by Mail');
    const mailing = dialog(page, 'Create Auto Mail Report');
    await expectText(mailing, 'The schedule sends the report with this default.');
    await fill(mailing, { 'Mail From': 'reports@example.com', 'Mail To': 'cfo@example.com' });
    await click(mailing, 'Create Report');
    await expectText(page, /^Report created successfully!/m);

    const saved = {
      maxRangeDays: 3000,
      parameters: [
        { name: 'region', choicesQuery: REGIONS, default: 'North' },
        { choicesQuery: CUSTOMERS, default: ['2'], optional: true, multiple: true },
      ],
    };
    for (const path of ['/reports/instant', '/reports/auto-mail']) {
      const { reports } = await admin.list(path, { filter: { q: 'Customers' } });
      expect(reports[0]).toMatchObject(saved);
    }
  });

  test('an editor links a column to a report that they may run, and restores the link later', async () => {
    const create = (name: string, query: string, more: object = {}) =>
      admin.ok('POST', '/reports/instant', { name, query, ...more });
    const parameters = [
      { name: 'region', label: 'Region', type: 'text' },
      { name: 'who', label: 'Buyer', type: 'text' },
    ];
    const detail = await create('Detail', 'SELECT :region, :who, :start_date', { parameters });
    await create('Detail of pay', 'SELECT 1');
    const { id } = await create('Overview', 'SELECT region, customer, sold_on FROM sales');
    const ed = await newUser(admin);
    await grant(admin, ed, 'instant_report', detail.id, 'execute');
    await grant(admin, ed, 'instant_report', id, 'write');
    const path = `/reports/instant/${id}`;

    const page = await openPage(`${server.url}/instant-reports/${id}/edit`, asUser(ed));
    const preview = region(page, 'Preview');
    const linking = dialog(page, 'Link to a Report');
    await click(preview, 'Format customer');
    await click(page, 'Link to a Report');
    await picker(linking, 'Report').fill('deta');
    await expect.poll(() => page.getByRole('listbox').innerText()).toBe('Detail');
    await page.getByRole('listbox').getByRole('option').click();
    await expectText(linking, 'No column fills Buyer');
    await picker(linking, 'Start Date').selectOption('sold_on');
    await click(linking, 'Apply');
    await expectText(linking, 'Pass both dates, or neither');
    await expectAccessible(page);
    await expectFitsPhone(page);
    await picker(linking, 'End Date').selectOption('sold_on');
    await picker(linking, 'Buyer').selectOption('customer');
    await click(linking, 'Apply');
    await expectCount(preview.getByRole('img', { name: 'Links to a report' }), 1);

    await click(preview, 'Format customer');
    await fill(dialog(page, 'Column customer'), { Label: 'Client' });
    await click(page, 'Edit Link');
    expect(await picker(linking, 'Buyer').inputValue()).toBe('customer');
    await click(linking, 'Cancel');
    await expectCount(page.getByLabel('Longest Date Range'), 0);
    await click(page, 'Update Report');
    await card(page, 'Overview').waitFor();
    const passed = {
      region: 'region',
      who: 'customer',
      start_date: 'sold_on',
      end_date: 'sold_on',
    };
    const columns = [
      { name: 'customer', label: 'Client', link: { reportId: detail.id, parameters: passed } },
    ];
    expect((await admin.ok('GET', path)).sections).toMatchObject([{ columns }]);

    // Only admins change the longest range, so a version that this editor restores leaves it.
    await admin.ok('PUT', path, { sections: [{ query: 'SELECT 1' }], maxRangeDays: 900 });
    await choose(card(page, 'Overview'), 'Versions');
    const versions = dialog(page, 'Versions');
    await expectText(versions, 'customer links to the report "Detail", passing customer as :who');
    await expectText(versions, '900 days');
    await versions.getByRole('button', { name: /^Version 2/ }).click();
    await click(versions, 'Restore Version 2');
    await click(page, 'Restore');
    await expectText(page, 'Version 2 restored.');
    expect(await admin.ok('GET', path)).toMatchObject({
      sections: [{ columns }],
      maxRangeDays: 900,
    });

    const history = await openPage(`${server.url}/audit/history/instant_report/${id}`, AS_ADMIN);
    await expectText(history, 'customer links to the report "Detail"');
    await expectText(history, '365 days → 900 days');
  });
});
