import type { Page } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { newFolder } from '../access/helpers.ts';
import { type Client, grant, newUser } from '../harness/client.ts';
import { newReport } from '../harness/reports.ts';
import { type Server, startServer } from '../harness/server.ts';
import { describeWith } from '../stack/skip.ts';
import { sqliteOf } from '../uploads/helpers.ts';
import { click, expectCount, expectText, fill, openPage, signIn } from './harness.ts';
import { asUser, region } from './report-screens.ts';
import { filterBy, gridLines, sortBy } from './tables.ts';

const describe = await describeWith('chromium');

const LAST_MONTH = "date('now', 'start of month', '-1 month', '+9 days')";
const TABLES = `
  CREATE TABLE customers (id integer, name text, region text);
  INSERT INTO customers VALUES
    (1, 'Alder Café', 'West'), (2, 'O''Neil & Sons', 'West'), (3, 'Cedar', 'West'), (4, 'Birch', 'East');
  CREATE TABLE orders (number text, customer_id integer, product text, day date, amount decimal(12,2));
  INSERT INTO orders VALUES
    ('A-1', 1, 'Tea', ${LAST_MONTH}, 9.5), ('A-2', 1, 'Coffee', ${LAST_MONTH}, 100),
    ('A-3', 2, 'Coffee', ${LAST_MONTH}, 1000.25), ('A-4', 2, 'Coffee', ${LAST_MONTH}, 200),
    ('A-5', 2, 'Tea', ${LAST_MONTH}, 20), ('A-6', 3, 'Tea', ${LAST_MONTH}, 5000),
    ('A-7', 4, 'Tea', ${LAST_MONTH}, 7000), ('A-8', 2, 'Coffee', date('now'), 9000)`;

const choice = (name: string, label: string, choicesQuery: string, more = {}) => ({
  ...{ name, label, type: 'choice', choicesQuery },
  ...more,
});
const CUSTOMERS = 'SELECT id, name FROM customers';
const SALES = `SELECT c.id, c.name AS customer, o.product, sum(o.amount) AS amount
  FROM orders o JOIN customers c ON c.id = o.customer_id
  WHERE o.day BETWEEN :start_date AND :end_date AND c.region = :region
    AND (:customers IS NULL OR c.id IN (:customers))
  GROUP BY c.id, c.name, o.product ORDER BY c.id, o.product`;
const ORDERS = `SELECT number, amount FROM orders WHERE customer_id = :customer AND product = :product
  AND day BETWEEN :start_date AND :end_date ORDER BY number`;

async function pick(page: Page, label: string, typed: string, option: string): Promise<void> {
  const input = region(page, 'Controls').getByRole('combobox', { name: label });
  await input.fill(typed);
  await page.getByRole('option', { name: option, exact: true }).click();
  await input.blur();
}

const expectLines = (page: Page, lines: string[][], part?: string) =>
  expect.poll(() => gridLines(region(page, 'Result'), part)).toEqual(lines);

describe('A manager who may only run reports', () => {
  let server: Server;
  let admin: Client, manager: Client, colleague: Client;

  beforeAll(async () => {
    server = await startServer({ env: { TIME_ZONE: 'UTC' } });
    admin = await server.admin();
    await sqliteOf(server)(TABLES);
    const { id: folderId } = await newFolder(admin);
    [manager, colleague] = [await newUser(admin), await newUser(admin)];
    for (const user of [manager, colleague])
      await grant(admin, user, 'folder', folderId, 'execute', { runOnly: true });

    const orders = await newReport(admin, ORDERS, {
      name: 'Orders of a customer',
      parameters: [choice('customer', 'Customer', CUSTOMERS), { name: 'product', type: 'text' }],
      folderId,
    });
    const others = (from: number) =>
      Array.from({ length: 99 }, (_, at) =>
        newReport(admin, 'SELECT 1 AS customer_sales', {
          name: `Annual customer sales ${from + at}`,
          folderId,
        }),
      );
    await Promise.all(others(1));
    const link = { reportId: orders.id, parameters: { customer: 'id', product: 'product' } };
    const columns = [{ name: 'amount', format: '#,##0.00', total: 'sum', link }];
    await newReport(admin, SALES, {
      name: 'Customer sales',
      sections: [{ query: SALES, columns }],
      parameters: [
        choice('region', 'Region', 'SELECT DISTINCT region FROM customers'),
        choice('customers', 'Customers', `${CUSTOMERS} WHERE region = :region`, {
          multiple: true,
          optional: true,
        }),
      ],
      folderId,
    });
    await Promise.all(others(100));
  });
  afterAll(() => server.stop());

  test('finds one among 200, narrows it, drills through, and shares the view', async () => {
    expect((await manager.list('/reports/instant')).total).toBe(200);
    const page = await openPage(`${server.url}/instant-reports`, asUser(manager));
    await fill(page, { 'Search reports': 'customer sales' });
    const first = page.getByRole('article').first().getByRole('link').first();
    await expect.poll(() => first.innerText()).toBe('Customer sales');
    await first.click();

    await pick(page, 'Region', 'we', 'West');
    await region(page, 'Controls').getByRole('combobox', { name: 'Customers' }).click();
    await expect
      .poll(() => page.getByRole('listbox').getByRole('option').allInnerTexts())
      .toEqual(['Alder Café', "O'Neil & Sons", 'Cedar']);
    await pick(page, 'Customers', 'café', 'Alder Café');
    await pick(page, 'Customers', "o'n", "O'Neil & Sons");
    await click(page, 'Run');
    await expectLines(page, [['Total', '', '', '1,329.75']], 'tfoot');
    await expectCount(page.getByRole('button', { name: 'Edit' }), 0);

    await sortBy(page, 'amount');
    await sortBy(page, 'amount');
    await filterBy(page, 'amount', { From: '20' });
    const view = [
      ['2', "O'Neil & Sons", 'Coffee', '1,200.25'],
      ['1', 'Alder Café', 'Coffee', '100.00'],
      ['2', "O'Neil & Sons", 'Tea', '20.00'],
    ];
    await expectLines(page, view);
    await expectLines(page, [['Total', '', '', '1,320.25']], 'tfoot');

    await page.getByRole('link', { name: '1,200.25' }).click();
    await expectLines(page, [
      ['A-3', '1,000.25'],
      ['A-4', '200.00'],
    ]);
    await expectText(region(page, 'Result'), "Customer: O'Neil & Sons");
    await page.goBack();
    await expectLines(page, view);

    await page.context().grantPermissions(['clipboard-read']);
    await click(page, 'Copy Link');
    await expectText(page, 'Link copied.');
    const link = await page.evaluate<string>('navigator.clipboard.readText()');
    expect(new URL(link).searchParams.get('period')).toBe('previous_month');

    const other = await openPage(link);
    await signIn(other, asUser(colleague).as);
    await expectLines(other, view);
    await expectLines(other, [['Total', '', '', '1,320.25']], 'tfoot');
    await expectText(region(other, 'Controls'), /Alder Café\s+O'Neil & Sons/);
    const { executions } = await admin.list('/reports/executions');
    expect(executions.map(({ startedBy }) => startedBy)).toEqual(
      [colleague, manager, manager].map(({ user }) => user.username),
    );
  });
});
