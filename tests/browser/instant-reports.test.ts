import ExcelJS from 'exceljs';
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type Client, grant, newUser } from '../harness/client.ts';
import type { Server } from '../harness/server.ts';
import { describeWith } from '../stack/skip.ts';
import {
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
import {
  AS_ADMIN,
  asUser,
  buttonsOf,
  card,
  cellsOf,
  choose,
  editor,
  MARCH,
  region,
  SALES_QUERY,
  startServerWithSales,
} from './report-screens.ts';
import { goToLastRow } from './tables.ts';

const describe = await describeWith('chromium');

const GENERATED = 'Report generated successfully! Download options are ready.';
const COUNTING = 'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n';

describe('Instant Reports', () => {
  let server: Server;
  let admin: Client;
  beforeAll(async () => {
    server = await startServerWithSales();
    admin = await server.admin();
  });
  afterAll(() => server.stop());

  const open = (path = '', options = AS_ADMIN) =>
    openPage(`${server.url}/instant-reports${path}`, options);
  const create = (name: string, query = SALES_QUERY, more = {}) =>
    admin.ok('POST', '/reports/instant', { name, query, ...more });
  const stored = (id: string) => admin.ok('GET', `/reports/instant/${id}`);

  async function runFromCard(page: Page, name: string, values = {}) {
    await click(card(page, name), 'Run Report');
    await fill(dialog(page, 'Run Report'), values);
    await click(dialog(page, 'Run Report'), 'Run Report');
  }

  async function backToList(page: Page) {
    await region(page, 'Controls').waitFor();
    await page.goBack();
  }

  test('an admin creates a report by keyboard, runs it and downloads both files', async () => {
    const page = await open();
    await expectText(page, 'No reports yet');
    await page.getByRole('button', { name: 'Create Report' }).press('Enter');
    const form = dialog(page, 'Create Instant Report');
    await editor(form).waitFor();
    await page.keyboard.press('Enter');
    await expectText(form, 'Report name is required');
    await expectText(form, 'SQL query is required');

    const query = `${SALES_QUERY} -- and a remark that the card has no room for`;
    await page.keyboard.type('March sales');
    for (let stop = 0; stop < 4; stop++) await page.keyboard.press('Tab');
    await page.keyboard.insertText(query);
    for (let stop = 0; stop < 4; stop++) await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    const made = card(page, 'March sales');
    await expectText(made, /Active\s+Created \w+ \d+, \d{4}/);
    expect(await made.locator('pre').innerText()).toBe(`${query.slice(0, 100)}...`);

    await click(made, 'Run Report');
    const run = dialog(page, 'Run Report');
    await expectText(run, query);
    for (const [start, end, message] of [
      ['', '', 'Please select both start and end dates'],
      ['2025-03-02', '2025-03-01', 'Start date cannot be greater than end date'],
      ['2024-01-01', '2025-01-01', 'Date range cannot exceed 365 days'],
    ] as const) {
      await fill(run, { 'Start Date': start, 'End Date': end });
      await click(run, 'Run Report');
      await expectText(run, message);
    }
    await fill(run, { 'Start Date': '', 'End Date': '' });
    await click(run, 'Year to date');
    await page.keyboard.press('Escape');
    await click(dialog(page, 'Discard Changes'), 'Keep Editing');
    expect(await run.getByLabel('Start Date').inputValue()).toMatch(/^\d{4}-01-01$/);
    await expectAccessible(page);
    await expectFitsPhone(page);
    await fill(run, MARCH);
    await page.keyboard.press('Enter');

    await expectText(page, GENERATED);
    expect(page.url()).toMatch(/\?startDate=2025-03-01&endDate=2025-03-31$/);
    await backToList(page);
    const recent = region(page, 'Recent Executions');
    await run.waitFor({ state: 'detached' });
    await expectText(recent.locator('[data-tone=success]'), 'Completed');
    const [heading, row] = await cellsOf(recent);
    expect(heading).toEqual(['Report', 'Status', 'Started', 'Duration', 'Downloads']);
    expect(row?.[3]).toMatch(/^\d+s$/);
    const csv = await downloadFrom(recent.getByRole('button', { name: 'CSV' }));
    const [{ id }] = (await admin.list('/reports/executions')).executions;
    expect(csv.name).toBe(`report_${id}.csv`);
    expect(csv.bytes.toString()).toBe(
      '\uFEFFcustomer,amount\r\nAcme,120.25\r\nBirch,80.75\r\nCedar,300.55\r\nDelta,10.05\r\n',
    );
    const excel = await downloadFrom(recent.getByRole('button', { name: 'Excel' }));
    expect(excel.name).toBe(`report_${id}.xlsx`);
    const workbook = await new ExcelJS.Workbook().xlsx.load(new Uint8Array(excel.bytes).buffer);
    expect(workbook.worksheets[0]?.getColumn(2).values.slice(1)).toEqual([
      'amount',
      120.25,
      80.75,
      300.55,
      10.05,
    ]);
    await expectAccessible(page);
    await expectFitsPhone(page);

    // A large result is left to the browser, which streams it from a ticket link.
    await page.route(`**/api/reports/executions/${id}`, async (route) => {
      const execution = (await (await route.fetch()).json()) as object;
      await route.fulfill({ json: { ...execution, rowCount: 100_001 } });
    });
    await recent.getByRole('link', { name: 'March sales' }).click();
    await expectText(page, '100,001');
    const started = page.waitForEvent('download');
    expect(await downloadFrom(page.getByRole('button', { name: 'CSV' }))).toEqual(csv);
    expect((await started).url()).toMatch(/[?&]ticket=/);
    const refusal = { status: 429, json: { message: 'Too busy' } };
    await page.route('**/api/tickets', (route) => route.fulfill(refusal));
    await click(page, 'Excel');
    await expectText(page, 'The file was not downloaded. Too busy');
    // A PDF needs no ticket, so that the page can show its refusal.
    const pdf = await downloadFrom(page.getByRole('button', { name: 'PDF' }));
    expect([pdf.name, pdf.bytes.toString('latin1', 0, 5)]).toEqual([`report_${id}.pdf`, '%PDF-']);
  });

  test('the editor is fetched when needed, completes names, points to mistakes and keeps its input', async () => {
    const page = await open();
    const scripts = () =>
      page.evaluate<string>(
        `performance.getEntriesByType('resource').map(({ name }) => name).join()`,
      );
    await expectText(page, 'Recent Executions');
    expect(await scripts()).not.toMatch(/SqlEditor|ChartDrawing/);
    await click(page, 'Create Report');
    const form = dialog(page, 'Create Instant Report');
    await editor(form).fill('SELECT * FROM');
    expect(await scripts()).toMatch(/SqlEditor/);

    await click(form, 'Tables');
    await click(form, 'Columns of sales');
    await expectText(region(form, 'Tables'), /paid_at\s+datetime/);
    await click(form, 'sales');
    await page.keyboard.type(' WHERE pai');
    await page.getByRole('option', { name: 'paid_at' }).click();
    await page.keyboard.type(' <= :end');
    await page.getByRole('option', { name: ':end_date', exact: true }).click();
    await page.keyboard.press('Escape');
    expect(await editor(form).innerText()).toBe('SELECT * FROM sales WHERE paid_at <= :end_date');
    await expectText(form, 'Use paid_at < :end_date_exclusive instead.');

    await editor(form).fill('SELECT customer\nFROM sales WHERE colour = 1');
    await page.keyboard.press('Control+Enter');
    await expectText(region(form, 'Preview'), /Line 2, column 18: no such column: colour/);
    expect(await form.locator('.cm-lintRange-error').innerText()).toBe('colour');
    await expectAccessible(page);
    await expectFitsPhone(page);

    const question = dialog(page, 'Discard Changes');
    await page.mouse.click(5, 5);
    await form.getByLabel('Report Name').press('Escape');
    await expectText(question.locator(':focus'), 'Keep Editing');
    await expectAccessible(page);
    await expectFitsPhone(page);
    await page.keyboard.press('Escape');
    await expectText(editor(form), 'colour = 1');
    await expectCount(form.getByLabel('Report Name').and(page.locator(':focus')), 1);
    await page.keyboard.press('Escape');
    await click(question, 'Discard');
    await expectCount(page.getByRole('dialog', { includeHidden: true }), 0);
    await expectText(page.locator(':focus'), /^Create Report$/);

    await click(page, 'Create Report');
    await editor(form).waitFor();
    await page.keyboard.press('Escape');
    await expectCount(page.getByRole('dialog', { includeHidden: true }), 0);
  });

  test('results are paged and exact, keep their warning and chart, and with sections are a dashboard', async () => {
    const longInLastRow = 'CASE WHEN i = :last THEN hex(zeroblob(16384)) END';
    const query = `${COUNTING} WHERE i < :last) SELECT i, 9007199254740992 + i AS big, ${longInLastRow} AS gap FROM n`;
    const parameters = [{ name: 'last', label: 'Last number', type: 'number' }];
    const { id } = await create('Counting', query, { parameters });
    const page = await open();
    await runFromCard(page, 'Counting');
    await expectText(dialog(page, 'Run Report'), 'Last number is required');
    await fill(page, { 'Last number': '1250' });
    await page.keyboard.press('Enter');
    const warning = page
      .getByRole('alert')
      .filter({ hasText: 'Column "gap" has 1 value longer than 32,767 characters.' });
    await expectText(warning, 'the CSV file has all of it');
    await backToList(page);
    const recent = region(page, 'Recent Executions');
    await expectText(recent, /Counting\s+1,250 rows\s+Last number: 1250\s+Completed\s+2 warnings/);
    await recent.getByRole('link', { name: 'Counting' }).click();

    const firstRow = () =>
      region(page, 'Result rows').locator('tbody tr:first-child td').allInnerTexts();
    await expect.poll(firstRow).toEqual(['1', '9,007,199,254,740,993', 'NULL']);
    await page.getByLabel('Exact values').check();
    await expect.poll(firstRow).toEqual(['1', '9007199254740993', 'NULL']);
    await expectCount(warning, 1);
    await expectText(page.locator('dl'), /Last number\s+1250/);
    await goToLastRow(page);
    await expectText(region(page, 'Result rows'), /1250\s+9007199254742242/);

    await click(page, 'Line');
    await page.getByLabel('Horizontal axis').selectOption('i');
    for (const name of ['big', 'i']) await click(page.getByRole('group', { name: 'Values' }), name);
    const chart = page.getByRole('figure', { name: 'Line chart of big by i' });
    await expectCount(chart.locator('svg').getByText('big'), 1);
    await expectText(chart, 'The chart has the first 1,000 values of i, and leaves out 250 rows.');
    await click(page, 'Save Chart');
    await expectText(page, 'Chart saved with the report.');
    expect((await stored(id)).chart).toEqual({ type: 'line', x: 'i', y: ['big'] });
    await page.reload();
    await expectCount(chart, 1);
    await expectText(page, 'This chart was saved with the report after this run.');
    await expectAccessible(page);
    await expectFitsPhone(page);

    // With more sections, the same report reads like a dashboard.
    const money = { name: 'net', label: 'Net', format: '#,##0.00 "€";[Red]-#,##0.00 "€"' };
    const byRegion = `SELECT 'North' AS region, 10.5 AS net UNION ALL SELECT 'South', 4 UNION ALL SELECT 'North', 1`;
    const sections = [
      { title: 'Headline', show: 'figures', query: 'SELECT -1234.567 AS net', columns: [money] },
      { title: 'Regions', show: 'chart', query: byRegion, columns: [money] },
      {
        title: 'Shares',
        show: 'chart',
        query: byRegion,
        chart: { type: 'pie', x: 'region', y: ['net'] },
      },
      {
        title: 'Lines',
        query: `${COUNTING} WHERE i < 5001) SELECT iif(i < 3, 'North', 'South') AS region, NULL AS gap, i AS net FROM n`,
        columns: [{ ...money, total: 'sum' }],
        groupBy: 'region',
      },
    ];
    await admin.ok('PUT', `/reports/instant/${id}`, { sections, parameters: [], fileName: 'Pack' });
    await page.goto(`${server.url}/instant-reports`);
    await runFromCard(page, 'Counting');
    await expectText(region(page, 'Result'), '5,008 rows in 4 sections');
    const figure = page.getByRole('group', { name: 'Net' });
    await expectText(figure.getByTitle('-1234.567'), '-1,234.57 €');

    const [regions, lines] = [region(page, 'Regions'), region(page, 'Lines')];
    await expectCount(regions.locator('figure svg').getByText('11.50 €'), 1);
    await expectCount(region(page, 'Shares').locator('figure svg').getByText('South'), 1);
    const top = async (name: string) => (await region(page, name).boundingBox())?.y;
    expect(await top('Shares')).toBe(await top('Regions'));
    await click(regions, 'Show numbers');
    expect(await cellsOf(regions)).toEqual([
      ['region', 'Net'],
      ['North', '11.50 €'],
      ['South', '4.00 €'],
    ]);

    const cellsIn = (row: string) => lines.locator(`${row} td`).allInnerTexts();
    const total = ['Total', '', '12,507,501.00 €'];
    expect(await cellsIn('tbody tr:nth-child(1)')).toEqual(['North', '', '1.00 €']);
    expect(await cellsIn('tbody tr:nth-child(3)')).toEqual(['North total', '', '3.00 €']);
    expect(await cellsIn('tfoot')).toEqual(total);
    await goToLastRow(lines);
    await expectText(lines, /South\s+5,001\.00 €/);
    expect(await cellsIn('tfoot')).toEqual(total);
    await expectText(lines, 'The total is over all 5,001 rows');

    await click(page, 'CSV');
    const csv = await downloadFrom(page.getByRole('menuitem', { name: 'Regions' }));
    expect(csv.name).toBe('Pack_2_Regions.csv');
    expect(csv.bytes.toString()).toBe('\uFEFFregion,net\r\nNorth,10.5\r\nSouth,4\r\nNorth,1\r\n');
    await click(page, 'PDF');
    await expectText(page, /The file was not downloaded\. .*5,000/);

    // A chart that is saved from here goes to its own section, and the run keeps the one that it had.
    await click(regions, 'Chart options');
    await click(regions, 'Area');
    await click(regions, 'Save Chart');
    const types = async () => (await stored(id)).sections.map(({ chart }: any) => chart?.type);
    await expect.poll(types).toEqual([undefined, 'area', 'pie', undefined]);
    await page.reload();
    await expectCount(regions.getByRole('figure', { name: 'Bar chart of Net by region' }), 1);
    await click(regions, 'Show that chart');
    await expectCount(regions.getByRole('figure', { name: 'Area chart of Net by region' }), 1);
    await expectAccessible(page);
    await expectFitsPhone(page);

    await page.goto(`${server.url}/instant-reports`);
    await choose(card(page, 'Counting'), 'Versions');
    const versions = dialog(page, 'Versions');
    await expectText(versions, /Chart of "Regions"\s+\+\s*Area chart of net by region/);
    await versions.getByRole('button', { name: /: Created/ }).click();
    await click(versions, 'Restore Version 1');
    await expectText(dialog(page, 'Restore Version 1'), /Removed "Shares"\s+−\s*SELECT 'North'/);
    await click(page, 'Restore');
    await expectText(page, 'Version 1 restored.');
    expect(await stored(id)).toMatchObject({ query, fileName: null, sections: [{ query }] });
  });

  test('a run can be cancelled, a failure shows its reason, and the history has both', async () => {
    const endless = await create('Endless', `${COUNTING}) SELECT max(i) FROM n`);
    const broken = await create('Broken', 'SELECT * FROM no_such_table');
    const page = await open();
    await runFromCard(page, 'Endless');
    await backToList(page);
    const running = region(page, 'Running Queries');
    await expectText(running, /Endless[^]*[1-9]\d*s elapsed, 0 rows so far/);
    const newest = region(page, 'Recent Executions').locator('tbody tr').first();
    await expectText(newest.locator('[data-tone=info]'), 'Running');
    expect((await newest.locator('td').allInnerTexts()).slice(3)).toEqual(['-', '-']);
    await click(running, 'Cancel');
    await expectText(newest.locator('[data-tone=warning]'), 'Cancelled');
    await expectCount(running, 0);

    const january = { startDate: '2025-01-01', endDate: '2025-01-31' };
    for (let run = 0; run < 4; run++) {
      const { id } = await admin.ok('POST', `/reports/instant/${broken.id}/execute`, january);
      await expect
        .poll(() => admin.ok('GET', `/reports/executions/${id}`))
        .toMatchObject({ status: 'failed' });
    }
    await runFromCard(page, 'Broken');
    await expectText(page, /Query execution failed\s+no such table: no_such_table/);
    await backToList(page);
    const latest = region(page, 'Recent Executions').getByRole('table').getByRole('link');
    await expect.poll(() => latest.allInnerTexts()).toEqual(Array(5).fill('Broken'));
    await expectText(newest.locator('[data-tone=error]'), 'Failed');

    await page.getByRole('link', { name: 'View all' }).click();
    const history = page.getByRole('table', { name: 'Executions', exact: true });
    await expectCount(history.getByRole('link', { name: 'Broken' }), 5);
    await expectAccessible(page);
    await expectFitsPhone(page);
    await fill(page, { 'Search executions': 'endless' });
    await expect.poll(() => history.getByRole('link').allInnerTexts()).toEqual(['Endless']);
    await page.goto(`/instant-reports/executions?reportId=${endless.id}`);
    await expect.poll(() => history.getByRole('link').allInnerTexts()).toEqual(['Endless']);
  });

  test('an edit survives a failure and a rival edit, and an old version can be restored', async () => {
    const { id } = await create('Ledger', 'SELECT 1 AS first');
    const page = await openPage(`${server.url}/instant-reports`, {
      ...AS_ADMIN,
      allow: [/ERR_FAILED/],
    });
    await click(card(page, 'Ledger'), 'Edit');
    const form = dialog(page, 'Edit Instant Report');
    await editor(form).fill(' ');
    await click(form, 'Update Report');
    await expectText(form, 'SQL query is required');

    await editor(form).fill('SELECT 2 AS second');
    await click(form, 'Add Parameter');
    await fill(form, { Parameter: 'end_date' });
    await click(form, 'Update Report');
    await expectText(form, 'This is built in. Choose another name');
    await click(form, 'Remove parameter 1');
    await page.route(`**/reports/instant/${id}`, (route) => route.abort(), { times: 1 });
    await click(form, 'Update Report');
    await expectText(form, 'Failed to update instant report. Please try again.');
    await admin.ok('PUT', `/reports/instant/${id}`, { name: 'General ledger' });
    await click(form, 'Update Report');
    await expectText(form, 'Someone else changed this while you were editing.');
    await click(form, 'Update Report');
    await expectText(page, 'Instant report updated successfully!');
    expect(await stored(id)).toMatchObject({ name: 'General ledger', query: 'SELECT 2 AS second' });

    await choose(card(page, 'General ledger'), 'Versions');
    const versions = dialog(page, 'Versions');
    await expectText(versions.locator('del'), 'SELECT 1 AS first');
    await expectText(versions.locator('ins'), 'SELECT 2 AS second');
    await expectAccessible(page);
    await expectFitsPhone(page);
    await versions.getByRole('button', { name: /: Created/ }).click();
    const source = await admin.ok('GET', '/admin/data-sources/default');
    await expectText(versions, RegExp(`Data Source\\s+\\+\\s*${source.name}`));
    await versions.getByRole('button', { name: /^Restore Version/ }).click();
    await expectText(page, 'These changes will be saved as a new version.');
    await expectAccessible(page);
    await expectFitsPhone(page);
    await click(page, 'Restore');
    await expectText(versions, /Current\s+Reason: Restored version/);
    expect(await stored(id)).toMatchObject({ name: 'Ledger', query: 'SELECT 1 AS first' });
    await expectCount(page.getByRole('dialog', { includeHidden: true }), 1);
    await page.keyboard.press('Escape');
    await expectCount(
      card(page, 'Ledger')
        .getByRole('button', { name: 'More actions' })
        .and(page.locator(':focus')),
      1,
    );
  });

  test('a report can be found, duplicated and deleted', async () => {
    await create('Quarter close', SALES_QUERY, { isActive: false });
    const page = await openPage(`${server.url}/instant-reports`, {
      ...AS_ADMIN,
      allow: [/status of 500/],
      prepare: (blank) =>
        blank.route('**/api/reports/instant?*', (route) => route.fulfill({ status: 500 }), {
          times: 1,
        }),
    });
    await expectText(page.getByRole('alert'), 'HTTP error! status: 500');
    await click(page, 'Retry');
    await expectText(card(page, 'Quarter close'), 'Inactive');
    await fill(page, { 'Search reports': 'quarter' });
    await expectCount(page.getByRole('article'), 1);
    await choose(card(page, 'Quarter close'), 'Duplicate');
    await click(dialog(page, 'Create Instant Report'), 'Create Report');
    await expectText(card(page, 'Quarter close (copy)'), SALES_QUERY);
    await page.getByRole('button', { name: /^Sort by/ }).click();
    await page.getByRole('menuitem', { name: /^Name/ }).click();
    await expect
      .poll(() => page.getByRole('article').getByRole('heading').allInnerTexts())
      .toEqual(['Quarter close', 'Quarter close (copy)']);
    expect(page.url()).toMatch(/quarter.*sort=name/);

    await click(card(page, 'Quarter close'), 'Delete');
    const question = dialog(page, 'Delete Quarter close');
    await expectText(
      question,
      'Are you sure you want to delete this report? This action cannot be undone.',
    );
    await expectCount(question.locator('button:focus'), 0);
    await expectAccessible(page);
    await expectFitsPhone(page);
    await click(question, 'Delete');
    await expectText(page, 'Report deleted successfully!');
    await expect
      .poll(() => page.getByRole('article').getByRole('heading').allInnerTexts())
      .toEqual(['Quarter close (copy)']);
  });

  test('a regular user gets what each grant allows, and no more', async () => {
    const user = await newUser(admin);
    await create('Not granted');
    const reports: Record<string, any> = {};
    for (const level of ['read', 'write', 'execute']) {
      reports[level] = await create(level);
      await grant(admin, user, 'instant_report', reports[level].id, level);
    }
    const locked = await create('locked', SALES_QUERY, { locked: true });
    await grant(admin, user, 'instant_report', locked.id, 'execute');

    const page = await open('?create=1', asUser(user));
    await expectCount(page.getByRole('article'), 4);
    await expectCount(page.getByRole('button', { name: 'Create Report' }), 0);
    const [looking, editing] = [['More actions'], ['Edit', 'Delete']];
    expect(await buttonsOf(card(page, 'read'))).toEqual(looking);
    expect(await buttonsOf(card(page, 'locked'))).toEqual([...looking, 'Run Report']);
    expect(await buttonsOf(card(page, 'write'))).toEqual([...looking, ...editing]);
    expect(await buttonsOf(card(page, 'execute'))).toEqual([...looking, 'Run Report', ...editing]);
    await click(card(page, 'write'), 'More actions');
    expect(await page.getByRole('menuitem').allInnerTexts()).toEqual(['Executions', 'Versions']);
    await page.keyboard.press('Escape');

    const denied = (action: string) =>
      `You do not have permission to ${action} this report. Please contact your administrator.`;
    await runFromCard(page, 'locked', MARCH);
    await expectText(page, GENERATED);
    await backToList(page);

    await click(card(page, 'write'), 'Edit');
    const form = dialog(page, 'Edit Instant Report');
    await editor(form).fill('SELECT count(*) AS sales FROM sales');
    await click(form, 'Preview');
    await expect.poll(() => cellsOf(region(form, 'Result rows'))).toEqual([['sales'], ['5']]);
    await admin.ok('PUT', `/reports/instant/${reports.write.id}`, { locked: true });
    await click(form, 'Update Report');
    await expectText(form, denied('edit'));
    await click(form, 'Cancel');

    await click(card(page, 'execute'), 'Run Report');
    await grant(admin, user, 'instant_report', reports.execute.id, 'write');
    await fill(dialog(page, 'Run Report'), MARCH);
    await click(dialog(page, 'Run Report'), 'Run Report');
    await expectText(dialog(page, 'Run Report'), denied('execute'));
    await click(dialog(page, 'Run Report'), 'Cancel');

    await click(card(page, 'execute'), 'Delete');
    await grant(admin, user, 'instant_report', reports.execute.id, 'read');
    await click(dialog(page, 'Delete execute'), 'Delete');
    await expectText(dialog(page, 'Delete execute'), denied('delete'));
    await click(dialog(page, 'Delete execute'), 'Cancel');

    await page.getByRole('tab', { name: 'Execution History' }).click();
    const listed = page.getByRole('table', { name: 'Executions', exact: true }).getByRole('link');
    await expect.poll(() => listed.allInnerTexts()).toEqual(['locked']);
    await listed.click();
    await expectText(region(page, 'Result rows'), /Acme\s+120\.25/);
  });

  test('without a mail server, the schedules say that mail goes to the outbox', async () => {
    const page = await openPage(`${server.url}/auto-mail`, AS_ADMIN);
    await expectText(page.getByRole('note'), 'No mail server is set up, so mail is not sent.');
    await page.getByRole('note').getByRole('link', { name: 'outbox' }).click();
    await expectText(page.getByRole('heading', { level: 1 }), 'Outbox');
  });
});
