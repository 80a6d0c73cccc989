import type { Locator, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type Client, grant, newUser } from '../harness/client.ts';
import { newAutoMail } from '../harness/mail.ts';
import { newReport, runToEnd } from '../harness/reports.ts';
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
  choose,
  region,
  SALES_QUERY,
  startServerWithSales,
} from './report-screens.ts';

const describe = await describeWith('chromium');

const rowsOf = (page: Page) => page.getByRole('list', { name: 'Reports' }).getByRole('listitem');
const row = (page: Page, name: string) => page.getByRole('listitem', { name, exact: true });

/** The names that the cards or the rows start with. */
async function expectFirst(items: Locator, names: string[]): Promise<void> {
  const links = items.locator('a[href^="/instant-reports/"]');
  await expect
    .poll(async () => (await links.allInnerTexts()).slice(0, names.length))
    .toEqual(names);
}

async function sortBy(page: Page, name: string): Promise<void> {
  await page.getByRole('button', { name: /^Sort by/ }).click();
  await page.getByRole('menuitem', { name, exact: true }).click();
}

describe('The catalogue', () => {
  let server: Server;
  let admin: Client, reader: Client;
  let sales, byRegion;

  beforeAll(async () => {
    server = await startServerWithSales();
    admin = await server.admin();
    reader = await newUser(admin);
    const finance = await admin.ok('POST', '/folders', { name: 'Finance' });
    const monthly = await admin.ok('POST', '/folders', { name: 'Monthly', parentId: finance.id });
    await grant(admin, reader, 'folder', finance.id, 'execute', { runOnly: true });
    sales = await newReport(admin, SALES_QUERY, {
      name: 'Sales',
      description: 'What each customer bought <b>in the period</b>',
      folderId: monthly.id,
    });
    byRegion = await newReport(admin, 'SELECT customer FROM sales WHERE region = :region', {
      name: 'Sales by region',
      parameters: [{ name: 'region', label: 'Area', type: 'text' }],
      folderId: finance.id,
    });
    for (let number = 10; number < 65; number++)
      await newReport(admin, SALES_QUERY, { name: `Ledger ${number}`, folderId: finance.id });
  });
  afterAll(() => server.stop());

  test('a reader finds a report by name, stars it, and has it on their dashboard', async () => {
    const page = await openPage(`${server.url}/dashboard`, asUser(reader));
    await expectText(region(page, 'Favourites'), 'No favourites yet');
    await expectText(region(page, 'Latest Results'), 'No results yet');
    await page.getByRole('link', { name: 'Browse the reports' }).click();
    const cards = page.getByRole('article');
    await expectFirst(cards, ['Ledger 64']);

    await fill(page, { 'Search reports': 'sales' });
    await expectFirst(cards, ['Sales', 'Sales by region', 'Ledger 10']);
    await expectText(card(page, 'Sales'), /bought <b>in the period<\/b>\s+SELECT customer/);
    const name = card(page, 'Sales').getByRole('link', { name: 'Sales' });
    expect(await name.getAttribute('href')).toBe(`/instant-reports/${sales.id}`);
    await click(card(page, 'Sales'), 'Favourite');
    await expectCount(
      page.getByRole('button', { name: 'Favourite', pressed: true, exact: true }),
      1,
    );
    await sortBy(page, 'Newest');
    await expectFirst(cards, ['Ledger 64']);
    await sortBy(page, 'Best match');
    await expectFirst(cards, ['Sales']);

    await click(page, 'Recently run');
    await expectText(page, 'No match among the recently run');
    await fill(page, { 'Search reports': '' });
    await expectText(page, 'Nothing run yet');
    await runToEnd(reader, byRegion.id, { parameters: { region: 'North' } });
    await runToEnd(reader, sales.id);
    await click(page, 'Favourites');
    await expectFirst(cards, ['Sales']);
    await expectCount(cards, 1);
    await click(page, 'Recently run');
    await expectFirst(cards, ['Sales', 'Sales by region']);

    const catalogue = page.url();
    await name.click();
    await expectText(page, /Ran \w+ \d+/);
    await page.getByRole('main').getByRole('link', { name: 'Instant Reports' }).last().click();
    await expect.poll(() => page.url()).toBe(catalogue);

    await page.getByRole('link', { name: 'Dashboard' }).click();
    await expectText(region(page, 'Favourites'), /Sales\s+What each customer bought/);
    await expectText(region(page, 'Latest Results'), /Sales by region\s.*Area: North · 3 rows/);
    await expectAccessible(page);
    await expectFitsPhone(page);
  });

  test('the compact list is remembered, and does what the cards do', async () => {
    const page = await openPage(`${server.url}/instant-reports`, AS_ADMIN);
    await click(page, 'Compact list');
    await expectCount(rowsOf(page), 50);
    await page.goto('/instant-reports');
    await expectCount(rowsOf(page), 50);

    await sortBy(page, 'Name');
    await sortBy(page, 'Reverse the order');
    await expectFirst(rowsOf(page), ['Sales by region', 'Sales']);
    const salesRow = row(page, 'Sales');
    await expectText(salesRow, /What each customer bought[^]*Monthly/);
    await click(salesRow, 'Favourite');
    await salesRow.getByRole('checkbox').check();
    await expectText(page.getByRole('group', { name: 'Selection' }), '1 selected.');
    await click(page, 'Favourites');
    await expectCount(rowsOf(page), 1);
    await expectAccessible(page);
    await expectFitsPhone(page);

    await click(salesRow, 'Run Report');
    await click(page.getByRole('dialog'), 'Cancel');
    await choose(salesRow, 'Delete');
    await click(dialog(page, 'Delete Sales'), 'Cancel');
    await click(salesRow, 'Favourite');
    await expectText(page, 'No favourites here yet');

    const mailed = await newAutoMail(admin, { name: 'Mailed & filed' });
    const upload = { name: 'Prices', tableName: 'sales', columnMapping: { Customer: 'customer' } };
    await admin.ok('POST', '/uploads', { ...upload, name: 'Targets' });
    for (const { id } of [mailed, await admin.ok('POST', '/uploads', upload)])
      await admin.ok('PUT', `/favourites/${id}`);
    await page.getByRole('link', { name: 'Dashboard' }).click();
    await region(page, 'Favourites').getByRole('link', { name: mailed.name }).click();
    await choose(row(page, mailed.name), 'Pause');
    await expectText(row(page, mailed.name), 'Inactive');
    await page.goBack();
    await region(page, 'Favourites').getByRole('link', { name: 'Prices' }).click();
    await card(page, 'Prices').getByRole('button', { name: 'Favourite', pressed: true }).waitFor();
    await expectCount(page.getByRole('article'), 1);
    await fill(page, { 'Search uploads': '' });
    await expectCount(page.getByRole('article'), 2);
    await click(page, 'Favourites');
    await expectCount(page.getByRole('article'), 1);
  });
});
