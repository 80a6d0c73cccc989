import { join } from 'node:path';
import Database from 'better-sqlite3';
import type { Locator, Page } from 'playwright-core';
import { type Client, USER_PASSWORD } from '../harness/client.ts';
import { ADMIN_PASSWORD, type Env, startServer, temporaryFolder } from '../harness/server.ts';
import { click } from './harness.ts';

export const AS_ADMIN = { as: { username: 'admin', password: ADMIN_PASSWORD } };
export const MARCH = { 'Start Date': '2025-03-01', 'End Date': '2025-03-31' };
export const SALES_QUERY =
  'SELECT customer, amount FROM sales WHERE sold_on BETWEEN :start_date AND :end_date ORDER BY 1';

const SALES = `
  CREATE TABLE sales (
    customer TEXT, region TEXT, manager TEXT, amount DECIMAL(10,2), sold_on DATE, paid_at DATETIME
  );
  INSERT INTO sales VALUES
    ('Acme',  'North', 'north@example.com', 120.25, '2025-03-01', '2025-03-02 09:00:00'),
    ('Birch', 'North', 'north@example.com',  80.75, '2025-03-31', NULL),
    ('Cedar', 'South', 'south@example.com', 300.55, '2025-03-15', '2025-03-31 17:30:00'),
    ('Delta', 'West',  'west@example.com',   10.05, '2025-03-20', NULL),
    ('Elm',   'North', 'north@example.com', 999.99, '2025-04-01', NULL);
`;

/** A server whose warehouse holds five sales, four of them in March 2025. */
export function startServerWithSales(env: Env = {}) {
  const folder = temporaryFolder();
  new Database(join(folder, 'warehouse.sqlite')).exec(SALES).close();
  return startServer({ env: { DATA_DIR: folder, ...env } });
}

export function asUser({ user }: Client) {
  return { as: { username: user.username, password: USER_PASSWORD } };
}

export function card(page: Page, name: string): Locator {
  return page.getByRole('article', { name, exact: true });
}

export async function choose(reportCard: Locator, entry: string): Promise<void> {
  await click(reportCard, 'More actions');
  await reportCard.page().getByRole('menuitem', { name: entry, exact: true }).click();
}

/** The names of a card's buttons, in order, without the star that every card has. */
export async function buttonsOf(reportCard: Locator): Promise<string[]> {
  const outline = await reportCard.ariaSnapshot();
  const names = [...outline.matchAll(/button "([^"]+)"/g)].map(([, name]) => name ?? '');
  return names.filter((name) => name !== 'Favourite');
}

/** The text of a table's cells, row by row, with the heading first. */
export async function cellsOf(table: Locator): Promise<string[][]> {
  const rows = await table.getByRole('row').all();
  return Promise.all(rows.map((row) => row.locator('th, td').allInnerTexts()));
}

export function editor(scope: Locator): Locator {
  return scope.getByRole('textbox', { name: 'SQL Query' });
}

export function region(scope: Page | Locator, name: string): Locator {
  return scope.getByRole('region', { name, exact: true });
}
