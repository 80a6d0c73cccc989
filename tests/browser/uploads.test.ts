import type { Locator, Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { type Client, grant, newUser, USER_PASSWORD } from '../harness/client.ts';
import { type ServerProcess, spawnServer } from '../harness/process.ts';
import { send, sqliteOf } from '../uploads/helpers.ts';
import { FILE, stuckInSqlite } from '../uploads/stalls.ts';
import { losingWorker, signalWorkers } from '../uploads/workers.ts';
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
  holdNext,
  openPage,
  signIn,
  USER,
} from './harness.ts';
import { csvFile, rowsOfWorkbook, workbookFile } from './spreadsheets.ts';
import { expectTableFits } from './tables.ts';

let server: ServerProcess;
let admin: Client;

beforeAll(async () => {
  server = await spawnServer({ demo: true });
  admin = await server.admin();
});
afterAll(() => server?.stop());

const TITLES = ['Code', 'Booked', 'Amount'];

/** A configuration with a new table of the same name. */
function ledger(name: string, fields = {}) {
  return admin.ok('POST', '/uploads', {
    name,
    tableName: name,
    createTable: true,
    columnMapping: 'Code:code, Booked:booked, Amount:amount',
    validationRules: [
      { column: 'code', type: 'required', message: 'Code is required' },
      { column: 'booked', type: 'dataType', value: 'date' },
      { column: 'amount', type: 'dataType', value: 'decimal' },
    ],
    ...fields,
  });
}

function ledgerFile(name: string, ...rows: string[]) {
  return csvFile(name, TITLES.join(), ...rows);
}

async function stored(table: string): Promise<string[]> {
  const query = `SELECT code, booked, amount FROM ${table} ORDER BY code, booked`;
  const { rows } = await admin.ok('POST', '/reports/preview', { query });
  return rows.map((row: string[]) => row.join());
}

async function findUpload(name: string) {
  return (await admin.list('/uploads', { filter: { q: name } })).uploads[0];
}

function openScreen(as: typeof USER, search = ''): Promise<Page> {
  return openPage(`${server.url}/master-upload${search}`, { as });
}

function card(page: Page, name: string): Locator {
  return page.getByRole('article', { name, exact: true });
}

function button(scope: Page | Locator, name: string): Locator {
  return scope.getByRole('button', { name, exact: true });
}

async function openUpload(page: Page, name: string, file?: ReturnType<typeof csvFile>) {
  await click(card(page, name), 'Upload Data');
  const form = dialog(page, `Upload Data: ${name}`);
  if (file) await form.getByLabel('Choose a file').setInputFiles(file);
  return form;
}

test('the main job: sign in, upload a workbook with a bad row, report on it, download', async () => {
  await ledger('invoices');
  await admin.ok('POST', '/reports/instant', {
    name: 'Invoices booked',
    query:
      'SELECT code, booked, amount FROM invoices WHERE booked BETWEEN :start_date AND :end_date ORDER BY code',
  });
  const march = (day: number) => new Date(Date.UTC(2025, 2, day));
  const workbook = await workbookFile('march.xlsx', {
    March: [
      TITLES,
      ['00501', march(4), 1234.56],
      ['00502', march(5), 'twelve'],
      ['Zoë, Ltd', march(31), -0.07],
    ],
  });

  const page = await openPage(`${server.url}/login`);
  await signIn(page, ADMIN);
  await page.getByRole('link', { name: 'Master Upload', exact: true }).click();
  const form = await openUpload(page, 'invoices', workbook);
  await click(form, 'Process Upload');
  await expectText(
    form,
    'Upload completed with errors: 2 successful, 1 failed. Please review the results below.',
  );
  expect(
    await form.getByRole('list', { name: 'Upload Results' }).getByRole('listitem').allInnerTexts(),
  ).toEqual([
    'Row 2: Success',
    expect.stringMatching(/^Row 3: .*Amount.*twelve/),
    'Row 4: Success',
  ]);
  expect(await button(form, 'Process Upload').isDisabled()).toBe(true);
  const [, ...badRows] = await rowsOfWorkbook(
    (await downloadFrom(button(form, 'Download Bad Rows'))).bytes,
  );
  expect(badRows).toEqual([expect.arrayContaining(['00502', 'twelve'])]);
  await expectAccessible(page);
  await expectFitsPhone(page);
  await click(form, 'Close');

  await page.getByRole('link', { name: 'Instant Reports', exact: true }).click();
  await click(card(page, 'Invoices booked'), 'Run Report');
  await fill(dialog(page, 'Run Report'), { 'Start Date': '2025-03-01', 'End Date': '2025-03-31' });
  await click(dialog(page, 'Run Report'), 'Run Report');
  const run = page.getByRole('region', { name: 'Result', exact: true });
  expect((await downloadFrom(button(run, 'CSV'))).bytes.toString()).toBe(
    '\uFEFFcode,booked,amount\r\n00501,2025-03-04,1234.56\r\n"Zoë, Ltd",2025-03-31,-0.07\r\n',
  );
  expect(await rowsOfWorkbook((await downloadFrom(button(run, 'Excel'))).bytes)).toEqual([
    ['code', 'booked', 'amount'],
    ['00501', march(4), 1234.56],
    ['Zoë, Ltd', march(31), -0.07],
  ]);
});

describe('as a regular user', () => {
  test('takes a template, is told about bad files, and uploads by keyboard', async () => {
    const { id } = await ledger('fees');
    const page = await openScreen(USER, '?create=1');
    await expectText(card(page, 'fees'), /Table: fees[^]*Booked\s+→ booked/);
    await expectCount(page.getByRole('button', { name: /^(Create Upload|Edit|Delete)$/ }), 0);
    expect(await card(page, 'fees').getByRole('button').allInnerTexts()).toEqual([
      '', // The star.
      'CSV Template',
      'Excel Template',
      'Upload Data',
    ]);
    const csv = await downloadFrom(button(card(page, 'fees'), 'CSV Template'));
    expect([csv.name, csv.bytes.toString().trim()]).toEqual(['fees_template.csv', TITLES.join()]);

    await button(card(page, 'fees'), 'Upload Data').press('Enter');
    const form = dialog(page, 'Upload Data: fees');
    const picker = form.getByLabel('Choose a file');
    await expectText(
      form,
      /Instructions:[^]*“Code”, “Booked”, “Amount”[^]*drag and drop[^]*CSV Template/,
    );
    expect(await button(form, 'Process Upload').isDisabled()).toBe(true);
    const excel = await downloadFrom(button(form, 'Excel Template'));
    expect([excel.name, await rowsOfWorkbook(excel.bytes)]).toEqual([
      'fees_template.xlsx',
      [TITLES],
    ]);

    await picker.setInputFiles(csvFile('notes.txt', 'hello'));
    await expectText(form, 'Please select an Excel file (.xlsx, .xls) or CSV file (.csv)');
    await picker.setInputFiles(csvFile('big.csv', 'x'.repeat(10 * 1024 * 1024 + 1)));
    await expectText(form, 'File size cannot exceed 10MB');
    expect(await button(form, 'Process Upload').isDisabled()).toBe(true);
    await picker.setInputFiles({ ...csvFile('old.xls'), buffer: Buffer.alloc(1536) });
    await expectText(form, /old\.xls\s+1\.50 KB/);
    await picker.setInputFiles(csvFile('other.csv', 'Code,Booked', 'A,2025-01-31'));
    await click(form, 'Process Upload');
    await expectText(
      form,
      /Upload failed\. Please check your file format and try again\.\s+.*Amount/,
    );

    const file = ledgerFile('fees.csv', 'A,2025-01-31,1.5', 'B,2025-02-01,2');
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), picker.press('Space')]);
    await chooser.setFiles(file);
    await expectText(form, /fees\.csv\s+0\.05 KB/);
    await button(form, 'Process Upload').press('Enter');
    await expectText(form, 'Upload successful! 2 records inserted.');
    await page.keyboard.press('Escape');
    await expect.poll(() => page.locator(':focus').innerText()).toBe('Upload Data');
    await expectText(await openUpload(page, 'fees', file), 'user already loaded this file');
    expect(await form.innerText()).not.toContain('Upload Results');
    await page.keyboard.press('Escape');

    await click(page.getByRole('table', { name: 'Upload History' }), 'fees.csv');
    await expectText(dialog(page, 'fees.csv'), 'Row 3: Success');
    await expectAccessible(page);
    await expectFitsPhone(page);
    expect((await downloadFrom(button(dialog(page, 'fees.csv'), 'Original File'))).bytes).toEqual(
      file.buffer,
    );

    await click(dialog(page, 'fees.csv'), 'Close');
    await admin.ok('PUT', `/uploads/${id}`, { restricted: true });
    await click(card(page, 'fees'), 'Excel Template');
    await expectText(page.getByRole('alert'), /The file was not downloaded\. .*not found/);
  });

  test('a check and a refused all-or-nothing upload store nothing, and say so', async () => {
    await ledger('rates', { mode: 'upsert', keyColumns: ['code'] });
    const page = await openScreen(USER);
    const form = await openUpload(
      page,
      'rates',
      ledgerFile('a.csv', '007,31/01/2025,"1,234.50"', ',01/02/2025,2'),
    );
    await click(form, 'Check File');
    await expectText(
      form,
      /Check found errors in 1 of 2 rows\. Nothing is stored yet\.[^]*To insert\s+1/,
    );
    await expectText(form.getByRole('table'), /007\s+2025-01-31\s+1234\.5/);
    await expectText(
      form.getByRole('group', { name: 'How the file was read' }),
      'Dates: Day first',
    );
    await form.getByLabel('All or nothing').check();
    await click(form, 'Process Upload');
    await expectText(
      form,
      /Nothing was stored[^]*Row 2: Valid, not stored\s+Row 3: Code is required/,
    );
    expect(await stored('rates')).toEqual([]);

    await form.getByLabel('All or nothing').uncheck();
    await click(form, 'Process Upload');
    await expectText(form, '1 successful, 1 failed');
    const dataTransfer = await page.evaluateHandle(`{
      const dropped = new DataTransfer();
      dropped.items.add(new File(['Code,Booked,Amount\\n007,2025-03-01,9\\n008,2025-03-01,8'], 'b.csv'));
      dropped;
    }`);
    await form.getByLabel('Choose a file').dispatchEvent('drop', { dataTransfer });
    await button(form, 'Process Upload').dblclick();
    await expectText(form, 'Upload successful! 1 record inserted, 1 updated.');
    expect(await stored('rates')).toEqual(['007,2025-03-01,9', '008,2025-03-01,8']);
  });

  test('a replacement shows what it will delete first, even if it was set up meanwhile', async () => {
    const upload = await ledger('budget');
    const page = await openScreen(USER);
    const first = ledgerFile('a.csv', 'A,2025-01-31,1', 'B,2025-01-31,2', 'C,2025-02-28,3');
    const form = await openUpload(page, 'budget', first);
    await click(form, 'Process Upload');
    await expectText(form, '3 records inserted');

    await admin.ok('PUT', `/uploads/${upload.id}`, { mode: 'replace', keyColumns: ['booked'] });
    await form.getByLabel('Choose a file').setInputFiles(ledgerFile('b.csv', 'A,2025-01-31,9'));
    await click(form, 'Process Upload');
    await expectText(form, /2 records will be deleted from budget\s+.*Booked: 2025-01-31\./);
    expect(await stored('budget')).toHaveLength(3);
    await expectAccessible(page);
    await expectFitsPhone(page);
    await click(form, 'Delete 2 records and load 1 row');
    await expectText(form, 'Upload successful! 1 record inserted, 2 deleted.');
    expect(await stored('budget')).toEqual(['A,2025-01-31,9', 'C,2025-02-28,3']);
  });

  test('a load that no longer does what its check showed is checked again, and asked about again', async () => {
    const upload = await ledger('plans', { mode: 'replace', keyColumns: ['booked'] });
    const loadMeanwhile = (...rows: string[]) =>
      send(admin, upload, [TITLES.join(), ...rows].join('\n'));
    const page = await openPage(`${server.url}/master-upload`, { as: USER, allow: [/409/] });
    const form = await openUpload(page, 'plans', ledgerFile('a.csv', 'A,2025-01-31,9'));
    await click(form, 'Process Upload');
    await expectText(form, '0 records will be deleted from plans');
    await loadMeanwhile('B,2025-01-31,1', 'C,2025-01-31,2');
    await click(form, 'Delete 0 records and load 1 row');
    await expectText(form, /Nothing was stored, because the records[^]*2 records will be deleted/);
    expect(await stored('plans')).toEqual(['B,2025-01-31,1', 'C,2025-01-31,2']);
    await expectAccessible(page);
    await expectFitsPhone(page);
    await click(form, 'Delete 2 records and load 1 row');
    await expectText(form, 'Upload successful! 1 record inserted, 2 deleted.');

    await admin.ok('PUT', `/uploads/${upload.id}`, { mode: 'upsert', keyColumns: ['code'] });
    await form.getByLabel('Choose a file').setInputFiles(ledgerFile('b.csv', 'A,2025-01-31,5'));
    await click(form, 'Check File');
    await expectText(form, 'Check passed');
    await loadMeanwhile('A,2025-01-31,7');
    await click(form, 'Process Upload');
    await expectText(form, 'The file was checked again.');
    expect(await stored('plans')).toEqual(['A,2025-01-31,7']);
    await click(form, 'Process Upload');
    await expectText(form, 'Upload successful! 0 records inserted, 1 updated.');
    expect(await stored('plans')).toEqual(['A,2025-01-31,5']);
  });

  test('a load whose answer was lost is not repeated after another check', async () => {
    await ledger('dues');
    const page = await openPage(`${server.url}/master-upload`, { as: USER, allow: [/ERR_FAILED/] });
    const form = await openUpload(page, 'dues', ledgerFile('a.csv', 'A,2025-01-31,9'));
    const held = await holdNext(page, '**/batches');
    await click(form, 'Process Upload');
    const lost = await held();
    const key = lost.request().headers()['idempotency-key'];
    await lost.abort();
    await expectText(form, 'No answer came from the server.');
    await click(form, 'Check File');
    await expectText(form, 'Check passed');
    const repeat = page.waitForRequest('**/batches');
    await click(form, 'Process Upload');
    expect((await repeat).headers()['idempotency-key']).toBe(key);
    await expectText(form, 'Upload successful! 1 record inserted.');
  });

  test('shows progress, retries under the same key, and reads in a chosen encoding', async () => {
    await ledger('towns');
    const page = await openPage(`${server.url}/master-upload`, { as: USER, allow: [/ERR_FAILED/] });
    const buffer = Buffer.from('Code,Booked,Amount\n\xcf\xe5\xf0\xec\xfc,2025-01-31,1', 'latin1');
    const form = await openUpload(page, 'towns', { ...csvFile('towns.csv'), buffer });
    await click(form, 'Reading options');
    await form.getByLabel('Encoding').selectOption('windows-1251');

    const keys: unknown[] = [];
    page.on('request', (request) => {
      if (request.method() === 'POST') keys.push(request.headers()['idempotency-key']);
    });
    const upload = await holdNext(page, '**/batches');
    await click(form, 'Process Upload');
    await form.getByRole('progressbar', { name: 'Upload progress' }).waitFor();
    await (await upload()).abort();
    await expectText(form, 'No answer came from the server.');
    const again = await holdNext(page, '**/batches');
    await click(form, 'Process Upload');
    const underWay = await again();
    await form.press('Escape');
    await page.mouse.click(5, 5);
    await underWay.continue();
    await expectText(form, 'Upload successful! 1 record inserted.');
    expect(keys).toEqual([expect.any(String), keys[0]]);
    expect(await stored('towns')).toEqual(['Пермь,2025-01-31,1']);

    // After Close, a notification tells the outcome.
    const name = `${'towns'.repeat(30)}.csv`;
    await form.getByLabel('Choose a file').setInputFiles(ledgerFile(name, 'B,2025-01-31,2', ',,3'));
    const last = await holdNext(page, '**/batches');
    await click(form, 'Process Upload');
    const unwatched = await last();
    await click(form, 'Close');
    await form.waitFor({ state: 'detached' });
    await unwatched.continue();
    await expectText(page, `${name}: Upload completed with errors: 1 successful, 1 failed.`);
    await expectText(page.getByRole('table', { name: 'Upload History' }), name);
    await expectTableFits(page);
  });

  test('asks about a code page, a slip and a short row, and guesses at none', async () => {
    await ledger('branches');
    const page = await openScreen(ADMIN);
    const lines = [
      'Plze\xf2,03.04.2025,1',
      'B,05.04.2025,2',
      'C,07.04.2025',
      'D,09.04.2025,4',
      'E,10.04.2025,5',
      'F,04.13.2025,6',
    ];
    const buffer = Buffer.from(`${TITLES.join()}\n${lines.join('\n')}\n`, 'latin1');
    const form = await openUpload(page, 'branches', { ...csvFile('branches.csv'), buffer });
    await click(form, 'Check File');
    await expectText(form, 'Plzeò – Western European (Windows-1252)');
    await expectCount(form.getByRole('button', { name: /KOI8-U/ }), 0);
    await expectAccessible(page);
    await expectFitsPhone(page);
    await click(form, 'Show all 40 encodings');
    await form.getByLabel('Save the answer on this configuration').check();
    await click(form, 'Plzeň – Central European (Windows-1250)');
    await expectText(form, 'Only "04.13.2025" in row 7 shows that the file has the month first');
    await click(form, 'With the day first: the 3rd of April');
    await expectText(form, 'A separator may be missing');

    await click(form, 'Reading options');
    await form.getByLabel('Short Rows').selectOption('pad');
    await click(form, 'Process Upload');
    await expectText(form, 'is not a date with the day first');
    expect(await stored('branches')).toEqual([
      'B,2025-04-05,2',
      'C,2025-04-07,',
      'D,2025-04-09,4',
      'E,2025-04-10,5',
      'Plzeň,2025-04-03,1',
    ]);
    expect((await findUpload('branches')).encoding).toBe('windows-1250');
  });

  test('a long result opens on its errors and is paged', async () => {
    await ledger('lines');
    const rows = Array.from(
      { length: 1030 },
      (_, index) => `${index === 1020 ? '' : index},2025-01-31,1`,
    );
    const form = await openUpload(await openScreen(USER), 'lines', ledgerFile('long.csv', ...rows));
    await click(form, 'Process Upload');
    const results = form.getByRole('list', { name: 'Upload Results' });
    await expectText(results, /^Row 1022: Code is required$/);
    await click(form, 'All (1,030)');
    await click(form, 'Next page');
    await expectText(results, /^Row 27: Success/);
  });
});

test('a restricted upload needs a grant, and an auditor cannot upload without one', async () => {
  await ledger('open_to_all');
  const { id } = await ledger('salaries', { restricted: true });
  const auditor = await newUser(admin, { isAuditor: true });
  const page = await openScreen({ username: auditor.user.username, password: USER_PASSWORD });
  expect(await button(card(page, 'open_to_all'), 'Upload Data').isDisabled()).toBe(true);
  await expectText(
    card(page, 'open_to_all'),
    'You do not have permission to upload to this table.',
  );
  await expectCount(card(page, 'salaries'), 0);

  await grant(admin, auditor, 'master_upload', id, 'execute');
  await page.reload();
  expect(await button(card(page, 'salaries'), 'Upload Data').isEnabled()).toBe(true);
  await card(page, 'salaries').getByRole('link', { name: 'History' }).click();
  await page.getByRole('region', { name: 'History of salaries' }).waitFor();
});

describe('as an admin', () => {
  test('creates a configuration by typing, and deletes it', async () => {
    await ledger('costs');
    const page = await openScreen(ADMIN);
    await card(page, 'costs').waitFor();
    await expectAccessible(page);
    await expectFitsPhone(page);
    await click(page, 'Create Upload');
    const form = dialog(page, 'Create Upload Configuration');
    await click(form, 'Create Upload');
    await expectText(
      form,
      /Upload name is required[^]*Database table name is required[^]*Column mapping is required/,
    );
    await fill(form, { 'Upload Name': 'Cost codes', 'Column Mapping': 'Cost Code' });
    await form.getByRole('combobox', { name: 'Database Table Name' }).fill('cos');
    await page.getByRole('option', { name: 'costs', exact: true }).click();
    await click(form, 'Create Upload');
    await expectText(form, 'Invalid column mapping format. Use: "Display Name:db_column, ..."');
    await fill(form, { 'Column Mapping': 'Cost Code:code' });
    await click(form.getByRole('group', { name: 'Columns of costs' }), 'amount');
    await form.getByLabel('Upload Name').press('Enter');

    await card(page, 'Cost codes').waitFor();
    expect((await findUpload('Cost codes')).validationRules).toEqual([
      { column: 'code', type: 'required', message: 'Cost Code is required' },
      { column: 'amount', type: 'required', message: 'Amount is required' },
    ]);
    await click(card(page, 'Cost codes'), 'Delete');
    await expectText(dialog(page, 'Delete Cost codes'), 'The table costs, its rows');
    await expectAccessible(page);
    await expectFitsPhone(page);
    await click(dialog(page, 'Delete Cost codes'), 'Delete');
    await expectCount(page.getByRole('dialog'), 0);
    expect(await findUpload('Cost codes')).toBeUndefined();
  });

  test('builds one from a sample file, and an edit beside another loses nothing', async () => {
    const page = await openScreen(ADMIN, '?create=1');
    const form = dialog(page, 'Create Upload Configuration');
    const sample = csvFile(
      'freight.csv',
      'Lane;Price, net: EUR;Note',
      'North;12,5;a',
      'South;7,25;b',
    );
    await form.getByLabel('Use a sample file').setInputFiles(sample);
    await expectText(form, 'Proposed 3 columns from freight.csv');
    await form.getByLabel('Required: Note').uncheck();
    await click(form, 'Checks on Lane');
    await click(form, 'Add custom check');
    await fill(form, {
      'Allowed values': 'North\nSouth\n',
      'Message when the check fails': 'No such lane',
    });
    await form.getByLabel('Restricted').check();
    await expectAccessible(page);
    await expectFitsPhone(page);
    await click(form, 'Create Upload');

    await click(card(page, 'Freight'), 'Edit');
    await page.getByRole('group', { name: 'Columns of freight' }).waitFor();
    await page.keyboard.press('Escape');
    await click(card(page, 'Freight'), 'Edit');
    const created = await findUpload('Freight');
    expect(created).toMatchObject({ tableName: 'freight', restricted: true });
    expect(created.validationRules).toContainEqual({
      column: 'lane',
      type: 'custom',
      value: { oneOf: ['North', 'South'] },
      message: 'No such lane',
    });
    expect(created.validationRules).not.toContainEqual(
      expect.objectContaining({ column: 'note', type: 'required' }),
    );

    const edit = dialog(page, 'Edit Upload Configuration');
    const mapping = await edit.getByLabel('Column Mapping').inputValue();
    await fill(edit, { 'Column Mapping': mapping.replace('Note:', 'Remark:') });
    await admin.ok('PUT', `/uploads/${created.id}`, { roundDecimals: true });
    await click(edit, 'Update Upload');
    await expectText(edit, 'Someone else changed this while you were editing');
    await expectAccessible(page);
    await expectFitsPhone(page);
    await click(edit, 'Update Upload');
    await expectText(card(page, 'Freight'), 'Remark');
    const edited = await findUpload('Freight');
    expect(Object.keys(edited.columnMapping)).toEqual(['Lane', 'Price, net: EUR', 'Remark']);
    expect(edited.roundDecimals).toBe(true);
    expect(edited.validationRules).toEqual([
      ...created.validationRules.slice(0, -1),
      { column: 'note', type: 'dataType', value: 'text', message: 'Remark must be text' },
    ]);

    // The audit trail words the settings as the form does.
    await card(page, 'Freight').getByRole('link', { name: 'History' }).click();
    await expectText(
      page,
      /Round decimals\s+No → Yes[^]*Data source\s+The built-in warehouse[^]*Mode\s+Add rows/,
    );
  });

  test('doubts become questions, and an answer can be saved', async () => {
    await ledger('claims');
    const sheets = {
      Draft: [TITLES, ['old', '2025-01-31', 1]],
      Final: [TITLES, ['new', '04/03/2025', 2]],
    };
    const page = await openScreen(ADMIN);
    const form = await openUpload(page, 'claims', await workbookFile('claims.xlsx', sheets));
    await click(form, 'Process Upload');
    await click(form, 'Final');
    await expectText(form, 'Is 04/03/2025');
    expect(await stored('claims')).toEqual([]);
    await expectAccessible(page);
    await expectFitsPhone(page);
    await form.getByLabel('Save the answer on this configuration').check();
    await form.getByRole('button', { name: /March/ }).click();
    await expectText(form, 'Upload successful! 1 record inserted.');
    expect(await stored('claims')).toEqual(['new,2025-03-04,2']);
    expect((await findUpload('claims')).dateOrder).toBe('DMY');
  });
});

test('a lost worker is not blamed on the file, and the same file can be sent again', async () => {
  const { upload, reached } = await stuckInSqlite(admin, server);
  const page = await openPage(`${server.url}/master-upload`, { as: ADMIN, allow: [/503/] });
  const form = await openUpload(page, upload.name, csvFile('stock.csv', FILE));
  await losingWorker(server, () => click(form, 'Process Upload'));
  await expectText(form, 'the process that handles the file stopped');
  expect(await form.innerText()).not.toContain('check your file format');

  await click(form, 'Process Upload');
  await reached();
  signalWorkers(server, 'SIGKILL');
  await expectText(form, /Nothing was stored\. .* the process that handles the file stopped/);

  await sqliteOf(server)(`drop trigger ${upload.tableName}_stall`);
  await click(form, 'Process Upload');
  await expectText(form, 'Upload successful! 5000 records inserted.');
});

test('a check shows that a long value is shortened only on the screen', async () => {
  await ledger('memos');
  const page = await openScreen(ADMIN);
  const file = ledgerFile('memos.csv', `${'x'.repeat(5000)},2025-03-04,1`);
  const form = await openUpload(page, 'memos', file);
  await click(form, 'Check File');
  await expectText(form, 'cut from 5,000 characters');
  await expectText(form, 'Long values are shortened here. They will be stored whole.');
});
