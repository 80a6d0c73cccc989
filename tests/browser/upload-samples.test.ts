import type { Locator } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { workbook } from '../../sheets/uploads.suite.ts';
import type { Client } from '../harness/client.ts';
import { type Server, startServer } from '../harness/server.ts';
import { send, type Sql, sqliteOf } from '../uploads/helpers.ts';
import {
  ADMIN,
  click,
  dialog,
  expectAccessible,
  expectFitsPhone,
  expectText,
  fill,
  holdNext,
  openPage,
} from './harness.ts';
import { pick } from './inputs.ts';
import { csvFile } from './spreadsheets.ts';

let server: Server;
let admin: Client;
let sql: Sql;

beforeAll(async () => {
  server = await startServer({ demo: true });
  admin = await server.admin();
  sql = sqliteOf(server);
});
afterAll(() => server?.stop());

async function formFrom(sample, prepare?) {
  const page = await openPage(`${server.url}/master-upload?create=1`, { as: ADMIN, prepare });
  const form = dialog(page, 'Create Upload Configuration');
  await form.getByLabel('Use a sample file').setInputFiles(sample);
  await expectText(form, /Proposed \d+ columns/);
  return form;
}

async function saved(form: Locator, name: string, button = 'Create Upload') {
  await click(form, button);
  await form.waitFor({ state: 'detached' });
  return (await admin.list('/uploads', { filter: { q: name } })).uploads[0];
}

const typeOf = (form: Locator, title: string) =>
  form.getByLabel(`Data type of ${title}`, { exact: true });

async function nameTable(form: Locator, name: string) {
  const input = form.getByRole('combobox', { name: 'Database Table Name' });
  await input.fill(name);
  await input.blur();
}

test('a statement shows its values, and keeps its types when a column is renamed', async () => {
  const sample = csvFile(
    'statement.csv',
    'Account;Current',
    'Balance;4.950,25 EUR',
    '',
    'Booked;Tel;Tel;Note;Betrag',
    '25.03.2025;030 1;030 2;;5.000,50',
    '26.03.2025;030 3;;;+50,25',
  );
  const form = await formFrom(sample);
  await expectText(form, 'Titles in row 4');
  await expectText(form.getByLabel('Sample values of Betrag'), /^5\.000,50\n\+50,25$/);
  await expectText(form.getByLabel('Sample values of Note'), 'Empty in the sample');
  await pick(form, 'Mode', 'Add or update rows');
  await form.getByLabel('Key Columns').click();
  await form.page().getByRole('option', { name: 'booked', exact: true }).click();
  await form.page().keyboard.press('Escape');

  const mapping = form.getByLabel('Column Mapping');
  await mapping.fill((await mapping.inputValue()).replace(':booked', ':day'));
  for (const _ of 'betrag') await mapping.press('Backspace');
  await mapping.pressSequentially('amount');
  expect(await typeOf(form, 'Betrag').inputValue()).toBe('decimal');
  await expectText(form.getByLabel('Sample values of Betrag'), '5.000,50');
  await expectAccessible(form.page());
  await expectFitsPhone(form.page());

  const upload = await saved(form, 'Statement');
  expect(upload).toMatchObject({ strict: true, encoding: null, keyColumns: ['day'] });
  const answers = { dateOrder: 'DMY', decimalMark: ',' };
  expect((await send(admin, upload, sample.buffer, answers)).body.failed).toBe(0);
  expect(await sql('select day, tel_1, tel_2, amount, typeof(amount) from statement')).toEqual([
    ['2025-03-25', '030 1', '030 2', '5000.5', 'real'],
    ['2025-03-26', '030 3', null, '50.25', 'real'],
  ]);
});

test('a sample named like an existing table types the new one that is named instead', async () => {
  await sql('create table budget (code text, amount text)');
  const sample = csvFile('budget.csv', 'Code;Amount', 'A;5.000,50');
  const form = await formFrom(sample);
  await expectText(form, /This table exists[^]*This column holds text/);
  await nameTable(form, 'budget_2025');
  expect(await form.getByLabel('Create this table').isChecked()).toBe(true);
  await send(admin, await saved(form, 'Budget'), sample.buffer, { decimalMark: ',' });
  expect(await sql('select amount, typeof(amount) from budget_2025')).toEqual([['5000.5', 'real']]);
});

test("an existing column's type wins, even if the list of tables comes after the sample", async () => {
  await sql('create table tariffs (sku text, UnitPrice numeric(12,2))');
  let held;
  const form = await formFrom(csvFile('tariffs.csv', 'Sku,Unit price', 'A,100'), async (page) => {
    held = await holdNext(page, '**/schema');
  });
  expect(await typeOf(form, 'Unit price').inputValue()).toBe('integer');
  await (await held()).continue();
  await expectText(form, 'UnitPrice · numeric(12,2)');
  await send(admin, await saved(form, 'Tariffs'), 'Sku,Unit price\nA,12.25\n');
  expect(await sql('select UnitPrice from tariffs')).toEqual([['12.25']]);
});

test('a type that the table cannot follow is not saved, and other edits are', async () => {
  const rows = [
    ['Qty', 'Price'],
    [3, [100, '#,##0.00 "€"']],
  ];
  const buffer = await workbook({ Offers: rows });
  const form = await formFrom({ name: 'offers.xlsx', mimeType: 'application/zip', buffer });
  const page = form.page();
  expect(await typeOf(form, 'Price').inputValue()).toBe('decimal');
  const { id } = await saved(form, 'Offers');
  await admin.ok('PUT', `/uploads/${id}`, { strict: false });
  await page.goto('/master-upload');

  await click(page.getByRole('article', { name: 'Offers', exact: true }), 'Edit');
  const edit = dialog(page, 'Edit Upload Configuration');
  await typeOf(edit, 'Qty').selectOption('decimal');
  await expectText(edit, 'The column qty is bigint, and a rule cannot make it hold decimals');
  await click(edit, 'Update Upload');
  await expect
    .poll(() => typeOf(edit, 'Qty').evaluate((select) => select.matches(':focus')))
    .toBe(true);
  await expectAccessible(page);

  await typeOf(edit, 'Qty').selectOption('integer');
  expect(await edit.getByLabel('Encoding').isVisible()).toBe(false);
  await click(edit, 'More Options');
  await pick(edit, 'Encoding', 'Central European (Windows-1250)');
  await pick(edit, 'Short Rows', 'Read the missing values as empty');
  await fill(edit, { 'Upload Name': 'Czech offers' });
  await expectFitsPhone(page);
  expect(await saved(edit, 'Czech offers', 'Update Upload')).toMatchObject({
    version: 3,
    strict: false,
    encoding: 'windows-1250',
    shortRows: 'pad',
  });
});

test("a sample's code page is asked for, and the answer is not saved", async () => {
  const page = await openPage(`${server.url}/master-upload?create=1`, { as: ADMIN });
  const form = dialog(page, 'Create Upload Configuration');
  const buffer = Buffer.from('Town,Qty\nPlze\xf2,1\n', 'latin1');
  await form.getByLabel('Use a sample file').setInputFiles({ ...csvFile('cities.csv'), buffer });
  await form.getByRole('button', { name: /Windows-1250/ }).click();
  await expectText(form.getByLabel('Sample values of Town'), 'Plzeň');
  expect((await saved(form, 'Cities')).encoding).toBeNull();
});
