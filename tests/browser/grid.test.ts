import { execFile } from 'node:child_process';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import Papa from 'papaparse';
import type { Locator, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import type { Client } from '../harness/client.ts';
import { csvRows, newReport, runToEnd, xlsxRows } from '../harness/reports.ts';
import { type Server, temporaryFolder } from '../harness/server.ts';
import { requireProgram } from '../stack/programs.ts';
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
  holdNext,
  openPage,
} from './harness.ts';
import { AS_ADMIN, region, startServerWithSales } from './report-screens.ts';
import { filterBy, goToLastRow, gridLines, sortBy } from './tables.ts';

const describe = await describeWith('chromium');
const withLibreOffice = await describeWith('libreoffice');

/** More than the browser is asked to draw at their full height. */
const MANY = 150_000;
const NUMBERS = `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${MANY})
  SELECT 'Lot ' || ((i + 49) / 50) AS lot, i AS id, 2 AS amount FROM n`;
const AWKWARD = [
  '007',
  '=1+1',
  'two\nlines',
  'a\tb',
  '"quoted" <b>&amp;',
  '1-2',
  'Zoë  😀 ',
  '2025-03-01',
];

function cell(scope: Page | Locator, name: string): Locator {
  return scope.getByRole('gridcell', { name, exact: true });
}

/** What a program that the clipboard is pasted into is given. */
async function pasted(page: Page): Promise<{ text: string; html: string }> {
  await page.evaluate(`void (window.pasted = new Promise((resolve) =>
    document.addEventListener('paste', ({ clipboardData: data }) =>
      resolve({ text: data.getData('text/plain'), html: data.getData('text/html') }), { once: true })))`);
  await page.keyboard.press('Control+v');
  return page.evaluate('window.pasted');
}

function tabbed(text: string): string[][] {
  return Papa.parse<string[]>(text, { delimiter: '\t', newline: '\n' }).data;
}

async function readByLibreOffice(html: string): Promise<unknown[][]> {
  const folder = temporaryFolder();
  await writeFile(join(folder, 'pasted.html'), html);
  await promisify(execFile)(await requireProgram('libreoffice'), [
    `-env:UserInstallation=${pathToFileURL(join(folder, 'profile'))}`,
    ...['--headless', '--infilter=HTML (StarCalc)', '--convert-to', 'xlsx', '--outdir', folder],
    join(folder, 'pasted.html'),
  ]);
  return xlsxRows(await readFile(join(folder, 'pasted.xlsx')));
}

describe('The grid', () => {
  let server: Server;
  let admin: Client;
  beforeAll(async () => {
    server = await startServerWithSales();
    admin = await server.admin();
  });
  afterAll(() => server.stop());

  /** Opens the result of a new report, in a browser that lacks what plain http lacks. */
  async function openResult(query: string, fields = {}, search = ''): Promise<Page> {
    const { id } = await runToEnd(admin, (await newReport(admin, query, fields)).id);
    return openPage(`${server.url}/instant-reports/executions/${id}${search}`, {
      ...AS_ADMIN,
      prepare: (page) => page.addInitScript('delete Navigator.prototype.clipboard'),
    });
  }

  test('sorts, filters and downloads through the address, and links to another report', async () => {
    const target = await newReport(admin, 'SELECT :who AS who, :start_date AS first', {
      parameters: [{ name: 'who', label: 'Who', type: 'text' }],
    });
    const query = `SELECT customer, amount, paid_at FROM sales WHERE sold_on >= :start_date`;
    const link = (dates = {}) => ({
      reportId: target.id,
      parameters: { who: 'customer', ...dates },
    });
    const columns = [
      { name: 'customer', link: link() },
      { name: 'amount', link: link({ start_date: 'paid_at', end_date: 'paid_at' }) },
    ];
    const sections = [
      { title: 'Sales', query, columns },
      { title: 'Other', query: 'SELECT region FROM sales' },
    ];
    const page = await openResult(query, { sections }, '?keep=1&filter={"q":"Ac#end');
    const sales = region(page, 'Sales');
    const customers = async () => (await gridLines(sales)).map(([customer]) => customer);
    await expectText(sales, 'The filter in this link cannot be read.');
    await expectCount(sales.getByRole('grid'), 0);
    const history = await page.evaluate('history.length');
    await click(sales, 'Remove It');
    await expect.poll(customers).toEqual(['Acme', 'Birch', 'Cedar', 'Delta', 'Elm']);

    const linkOf = (name: string) => sales.getByRole('link', { name }).getAttribute('href');
    const targetPage = `/instant-reports/${target.id}`;
    expect(await linkOf('Birch')).toBe(
      `${targetPage}?startDate=2025-03-01&endDate=2025-03-31&p.who=Birch`,
    );
    expect(await linkOf('120.25')).toBe(
      `${targetPage}?startDate=2025-03-02&endDate=2025-03-02&p.who=Acme`,
    );
    await expectCount(sales.getByRole('link', { name: '80.75' }), 0);

    await expectCount(page.getByRole('searchbox'), 0);
    await click(sales, 'Search and filter');
    await click(sales, 'Show Sums');
    await expect.poll(() => gridLines(sales, 'tfoot')).toEqual([['Plain sums', '1,511.59', '']]);
    await expectCount(sales.locator('tfoot a'), 0);
    await sortBy(sales, 'amount');
    await expect.poll(customers).toEqual(['Delta', 'Birch', 'Acme', 'Cedar', 'Elm']);
    await page.keyboard.press('Enter');
    await expectText(sales.locator('[aria-sort=descending]'), 'amount');

    const held = await holdNext(page, '**/sections/0?*min*');
    await filterBy(sales, 'amount', { From: '80.75', To: '500' });
    const request = await held();
    expect((await gridLines(sales)).flat().join('')).toBe('');
    expect(await sales.innerText()).not.toMatch(/1,511|5 rows/);
    await request.continue();
    await expectText(sales, '3 of 5 rows');
    await expectText(page, /Unfiltered:\s+CSV/);
    // The last day counts whole.
    await filterBy(sales, 'paid_at', { To: '2025-03-31' });
    await expect.poll(customers).toEqual(['Cedar', 'Acme']);
    await expect.poll(() => gridLines(sales, 'tfoot')).toEqual([['Plain sums', '420.80', '']]);
    await click(sales, 'Download This View');
    const csv = await downloadFrom(page.getByRole('menuitem', { name: 'CSV' }));
    expect(csvRows(csv.bytes).map(([name]) => name)).toEqual(['customer', 'Cedar', 'Acme']);

    await sortBy(region(page, 'Other'), 'region');
    await fill(sales, { 'Search rows': 'acm' });
    await expectText(sales, '1 of 5 rows');
    const { searchParams, hash } = new URL(page.url());
    expect([...searchParams.keys(), hash]).toEqual(['keep', 'filter', 'sort', 'sort.1', '#end']);
    expect(await page.evaluate('history.length')).toBe(history);
    // A relative period is passed on as it is.
    await page.goto(page.url().replace('keep=1', 'period=previous_month'));
    await expect.poll(customers).toEqual(['Acme']);
    expect(await linkOf('Acme')).toBe(`${targetPage}?period=previous_month&p.who=Acme`);
    await cell(sales, '2025-03-02 09:00:00').click();
    await expectAccessible(page);
    await expectFitsPhone(page);
    await sales.getByRole('button', { name: 'paid_at up to 2025-03-31' }).press('Delete');
    await expectCount(sales.getByRole('button', { name: 'paid_at up to' }), 0);

    await page.goto(page.url().replace('%22amount%22%3A', '%22gone%22%3A').replace('#end', ''));
    await expectText(
      sales.getByRole('alert'),
      'No rows are shown, because the filter is on "gone"',
    );
    await expectCount(sales.getByRole('grid'), 0);
    await click(sales, 'Remove That Filter');
    await expect.poll(customers).toEqual(['Acme']);

    await page.goto(`${page.url().split('?')[0]}?sort=["amount:Aug 2026","ASC"]`);
    await expectText(sales, 'The sort by "Aug 2026" was dropped');
    await expect.poll(customers).toEqual(['Acme', 'Birch', 'Cedar', 'Delta', 'Elm']);
  });

  test('reads numbers as the columns show them, and cuts none off', async () => {
    const more = Array.from({ length: 8 }, (_, at) => `sold_on AS d${at}, net * 1111 AS n${at}`);
    const query = `WITH t (note, net, share) AS
      (VALUES ('a', 1004.61, 0.5), ('', 2.5, 0.011), (NULL, 1.25, 0.75))
      SELECT note, net, share, ${more} FROM t, sales WHERE customer = 'Acme'`;
    const columns = [
      { name: 'net', format: '#,##0.00 "€"' },
      { name: 'share', format: '0.0%' },
    ];
    const page = await openResult(query, { locale: 'de-DE', sections: [{ query, columns }] });
    const nets = async () => (await gridLines(page)).map(([, net]) => net);
    await sortBy(page, 'net');
    await expect.poll(nets).toEqual(['1,25 €', '2,50 €', '1.004,61 €']);
    await expectCount(page.locator('tfoot'), 0);
    // Without hinting, as on most screens, a digit is no whole number of pixels wide.
    await page.evaluate(`document.body.style.textRendering = 'geometricPrecision'`);
    const cut = `[...document.querySelectorAll('[role=grid] td:not(:first-child)')].filter((td) => {
      const [range, style] = [new Range(), getComputedStyle(td)];
      range.selectNodeContents(td);
      const padding = parseFloat(style.paddingLeft) + parseFloat(style.paddingRight);
      return range.getBoundingClientRect().width + padding > td.getBoundingClientRect().width;
    }).map((td) => td.textContent)`;
    expect(await page.evaluate(cut)).toEqual([]);

    await filterBy(page, 'net', { From: '1.5' });
    const form = dialog(page, 'Filter');
    await expectText(form, 'In this report "," marks decimals and "." separates thousands.');
    await expectText(form, 'Like 1.234,56');
    await fill(form, { From: '1.000' });
    await click(form, 'Apply');
    await expect.poll(nets).toEqual(['1.004,61 €']);
    await expectText(page, 'net from 1000');
    await click(page, 'Clear Filters');

    await filterBy(page, 'share', { From: '1,1', To: '50%' });
    await expect.poll(nets).toEqual(['2,50 €', '1.004,61 €']);
    await expectText(page, 'share from 1,1% to 50%');
    await click(page, 'Clear Filters');
    await filterBy(page, 'note', {}, 'Is empty');
    await expect.poll(nets).toEqual(['1,25 €', '2,50 €']);

    await page.setViewportSize({ width: 375, height: 800 });
    await page.getByRole('combobox', { name: 'Chart', exact: true }).selectOption('Line');
    await expectCount(page.locator('figure'), 1);
    await expectFitsPhone(page);
  });

  test('scrolls to any of many rows, and copies rows that it has not loaded', async () => {
    const target = await newReport(admin, 'SELECT :lot AS picked', {
      parameters: [{ name: 'lot', type: 'text' }],
    });
    const link = { reportId: target.id, parameters: { lot: 'lot' } };
    const sections = [
      { query: NUMBERS, groupBy: 'lot', columns: [{ name: 'amount', total: 'sum', link }] },
    ];
    const page = await openResult(NUMBERS, { sections });
    const area = region(page, 'Result rows');
    await expectText(page, '150,000 rows');
    const isInSight = async (element: Locator) => {
      const parts = [area.locator('th').first(), element, area.locator('tfoot td').first()];
      const [head, box, foot] = await Promise.all(parts.map((each) => each.boundingBox()));
      return head!.y + head!.height <= box!.y + 1 && box!.y + box!.height <= foot!.y + 1;
    };
    const drawnIds = async () =>
      (await gridLines(page)).map(([, id]) => Number(id)).filter(Boolean);

    const total = area.locator('tfoot td').first();
    await expect
      .poll(async () => (await total.boundingBox())?.y)
      .toBeLessThan(page.viewportSize()!.height);
    await area.evaluate((element) => element.scrollTo(0, element.scrollHeight / 2));
    await expect.poll(async () => (await drawnIds())[0]).toBeCloseTo(MANY / 2, -3);
    await expect.poll(() => area.locator('.awaited').count()).toBe(0);
    const middle = cell(page, String((await drawnIds())[25]));
    const topOf = async () => (await middle.boundingBox())?.y ?? NaN;
    await area.hover();
    const before = await topOf();
    await page.mouse.wheel(0, 96);
    await expect.poll(topOf).toBe(before - 96);
    expect(await area.locator('tbody tr').count()).toBeLessThan(100);

    await area.locator('tr', { has: middle }).getByRole('link').click();
    await expectText(page, 'picked');
    await page.goBack();
    await expect.poll(() => isInSight(middle)).toBe(true);

    await goToLastRow(page);
    await expect.poll(() => isInSight(cell(page, '150000'))).toBe(true);
    await expect.poll(() => isInSight(cell(page, 'Lot 3000 total'))).toBe(true);
    expect(await gridLines(page, 'tfoot')).toEqual([['Total', '', '300,000']]);
    await page.keyboard.press('Control+a');
    await page.keyboard.press('Control+c');
    await expectText(page, /Nothing was copied\. At most 10,000 rows.*download/);

    await page.keyboard.press('Control+Home');
    await page.keyboard.press('ArrowDown');
    await area.evaluate((element) => element.scrollTo(0, 32 * 1500));
    await cell(page, '1505').click({ modifiers: ['Shift'] });
    await page.keyboard.press('Control+c');
    await expectText(page, /Copied 1,504 rows of 2 columns|choose Copy again/);
    // A slow machine outlasts the time in which the browser lets a page copy.
    if (await page.getByText('choose Copy again').isVisible()) await click(page, 'Copy');
    const expected = Array.from({ length: 1504 }, (_, at) => at + 2).flatMap((id) => {
      const lot = `Lot ${Math.ceil(id / 50)}`;
      return [[lot, String(id)], ...(id % 50 === 0 ? [[`${lot} total`, '']] : [])];
    });
    expect(tabbed((await pasted(page)).text)).toEqual(expected);
  });

  withLibreOffice('with a spreadsheet', () => {
    test('pastes exact numbers, and text as text', async () => {
      const query = AWKWARD.map(
        (text) => `SELECT '${text}' AS note, -1234.5678 AS net, 9007199254740993 AS big, sold_on
          FROM sales WHERE customer = 'Acme'`,
      ).join(' UNION ALL ');
      const sections = [{ query, columns: [{ name: 'net', format: '#,##0.0 "€"' }] }];
      const page = await openResult(query, { sections });
      await cell(page, '007').dragTo(cell(page, '-1,234.6 €').nth(1));
      await page.keyboard.press('Control+c');
      expect((await pasted(page)).text).toBe('007\t-1234.5678\n=1+1\t-1234.5678');

      await click(page, 'Select All');
      await click(page, 'Copy');
      const { text, html } = await pasted(page);
      const headings = ['note', 'net', 'big', 'sold_on'];
      expect(tabbed(text)).toEqual([
        headings,
        ...AWKWARD.map((note) => [note, '-1234.5678', '9007199254740993', '2025-03-01']),
      ]);
      expect(await readByLibreOffice(html)).toEqual([
        headings,
        // LibreOffice makes a space of a tab in a cell.
        ...AWKWARD.map((note) => [note.replace('\t', ' '), -1234.5678, '9007199254740993', 45_717]),
      ]);
    });
  });
});
