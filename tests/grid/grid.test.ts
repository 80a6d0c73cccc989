import ExcelJS from 'exceljs';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { type Client, newUser, withQuery } from '../harness/client.ts';
import { newAddress, newAutoMail, runNow } from '../harness/mail.ts';
import { pdfText } from '../harness/pdf.ts';
import { csvRows, runToEnd, xlsxRows } from '../harness/reports.ts';
import { type Server, startServer } from '../harness/server.ts';
import { describeWith } from '../stack/skip.ts';

const describePdf = await describeWith('pdftotext');

let server: Server;
let admin: Client;

beforeAll(async () => {
  server = await startServer({ env: { MAX_GRID_BYTES: '5000000' } });
  admin = await server.admin();
});
afterAll(() => server?.stop());

const SALES = `WITH sales (region, customer, year, amount, growth_pct, note) AS (VALUES
  ('East', 'Zebra', 2025, 1250.5, 1, 'classified'), ('East', 'apple', 2026, 20.25, 2, 'x'),
  ('West', 'Émile', 2025, 300, 3, 'x'), ('West', 'apple', 2026, NULL, 4, 'x'),
  ('West', 'Ezra', 2026, 4, 5, 'x')) SELECT * FROM sales`;
const HIDDEN = { name: 'note', hidden: true };
const SUMMED = { name: 'amount', label: 'Amount', total: 'sum' };
const WEST = { where: { region: 'West' } };

const numbered = (count: number, columns: string): string =>
  `WITH RECURSIVE n (id) AS (SELECT 0 UNION ALL SELECT id + 1 FROM n WHERE id < ${count - 1})
  SELECT id, ${columns} FROM n`;

async function run(...sections: object[]) {
  const report = await admin.ok('POST', '/reports/instant', { name: 'Sales', sections });
  const path = `/reports/executions/${(await runToEnd(admin, report.id)).id}`;
  return {
    report,
    path,
    view: (query = {}) => admin.list(`${path}/sections/0`, query),
    rows: (query = {}) => admin.list(`${path}/rows`, query),
    file: async (query = {}) => (await admin.get(withQuery(`${path}/download`, query))).bytes,
  };
}

const textOf = ({ table }: any): string[] =>
  [...table.lines, table.total ?? []].flat().map(({ cells }) => cells.filter(Boolean).join(' '));

async function downloadsOf(reportId: string, count: number) {
  const filter = { type: 'FileDownloaded', resourceId: reportId };
  return vi.waitFor(async () => {
    const { events } = await admin.list('/audit/events', { filter });
    expect(events).toHaveLength(count);
    return events;
  }, 10_000);
}

describe('a section', () => {
  it('sums the amounts of the rows that match, and keeps their formats', async () => {
    const { view, rows } = await run({ query: SALES, columns: [HIDDEN] });
    expect((await view()).table.total).toBeNull();
    expect((await rows()).totals).toEqual({});
    expect((await rows({ filter: {} })).totals).toEqual({ amount: '1574.75' });

    const west = await view({ filter: WEST, sort: ['amount', 'asc'] });
    expect(textOf(west)).toEqual([
      'West Ezra 2026 4.00 5',
      'West Émile 2025 300.00 3',
      'West apple 2026 4',
      'Plain sums 304.00',
    ]);
    expect(west).toMatchObject({ rowCount: 5, table: { rowCount: 3 } });
    expect(west.measures).toEqual((await view()).measures);
    const none = await view({ filter: { q: 'nobody' } });
    expect(none.table).toMatchObject({ rowCount: 0, lines: [], total: null });
  });

  it('adds no sums for a sort alone, and none of extremes or prices', async () => {
    const { view, rows } = await run({
      query: `SELECT region, amount, amount AS max_amount, amount AS largestSale,
        amount AS unit_price, amount AS total_price FROM (${SALES})`,
    });
    const sort = ['amount', 'ASC'];
    expect((await view({ sort })).table).toMatchObject({ total: null, note: null });
    expect((await rows({ sort })).totals).toEqual({ amount: '1574.75', total_price: '1574.75' });
    const { total, note } = (await view({ sort, filter: {} })).table;
    expect(total.cells).toEqual(['Plain sums', '1,574.75', null, null, null, '1,574.75']);
    expect(note).toMatch(/defines no totals/);
  });

  it('finds empty text with NULL, or NULL alone', async () => {
    const { rows } = await run({ query: "SELECT 'a' AS t UNION ALL VALUES (''), (NULL)" });
    const found = async (t: unknown) => (await rows({ filter: { where: { t } } })).rows;
    expect(await found({ empty: true })).toEqual([[''], [null]]);
    expect(await found(null)).toEqual([[null]]);
  });

  it('searches what is stored and what is shown, but no hidden column', async () => {
    const { rows } = await run({ query: SALES, columns: [HIDDEN] });
    const found = async (q: string) => (await rows({ filter: { q } })).total;
    expect(await found('1,250.50')).toBe(1);
    expect(await found('1250.5')).toBe(1);
    expect(await found(' west  APPLE ')).toBe(1);
    expect(await found('classified')).toBe(0);
  });

  it('refuses what it cannot answer, and names the cause', async () => {
    const { path } = await run({ query: SALES, columns: [HIDDEN] });
    const refusal = async (query: Record<string, unknown>) => {
      const { status, body } = await admin.get(withQuery(`${path}/rows`, query));
      expect(status).toBe(400);
      return body.message;
    };
    expect(await refusal({ sort: ['note', 'ASC'] })).toMatch(/"note", which is hidden or is not/);
    expect(await refusal({ filter: { where: { note: 'x' } } })).toMatch(/"note", which is hidden/);
    expect(await refusal({ filter: { where: { amount: { min: '1,5' } } } })).toBe(
      'The filter on "amount" needs a number, such as 1250.5, and not "1,5"',
    );
    expect(await refusal({ filter: '{"where":{"__proto__":1}}' })).toMatch(/__proto__/);
    expect(await refusal({ filter: '{' })).toMatch(/filter must be JSON/i);
    expect(await refusal({ filter: { were: {} } })).toMatch(/were/);
  });

  it('takes a JSON number with all its digits, and tells columns of one name apart', async () => {
    const query = 'SELECT 9007199254740992 AS n, 2 AS n UNION ALL SELECT 9007199254740993, 1';
    const { view, rows } = await run({ query });
    expect((await view()).table.columns.map(({ key }: any) => key)).toEqual(['n#1', 'n#2']);
    const page = await rows({ filter: '{"where":{"n#1":9007199254740993}}' });
    expect(page.rows).toEqual([['9007199254740993', '1']]);
    expect(page.totals).toEqual({ 'n#1': '9007199254740993', 'n#2': '1' });
  });

  it('keeps its subtotals, unless a sort takes the groups apart', async () => {
    const query = `SELECT region, amount FROM (${SALES})`;
    const { view } = await run({ query, columns: [SUMMED], groupBy: 'region' });
    const filter = { where: { amount: { min: 10 } } };
    expect(textOf(await view({ filter, sort: ['region', 'DESC'] }))).toEqual([
      'West 300.00',
      'West total 300.00',
      'East 1,250.50',
      'East 20.25',
      'East total 1,270.75',
      'Total 1,570.75',
    ]);
    const apart = await view({ filter, sort: ['amount', 'ASC'] });
    expect(textOf(apart)).toEqual(['East 20.25', 'West 300.00', 'East 1,250.50', 'Total 1,570.75']);
    expect(apart.table.note).toMatch(/subtotals by region are left out/);
  });

  it('draws its chart of the rows that match, in the order of the query', async () => {
    const chart = { type: 'bar', x: 'customer', y: ['amount'] };
    const { view, path } = await run({ query: SALES, chart });
    const shown = await view({ filter: WEST, sort: ['amount', 'ASC'] });
    expect(shown.chart.labels).toEqual(['Émile', 'apple', 'Ezra']);
    const asked = await admin.list(`${path}/sections/0/chart`, { chart, filter: WEST });
    expect(asked).toEqual(shown.chart);
  });

  it("sorts and filters a pivot's own rows, and gives the rows behind them as CSV", async () => {
    const { view, file, rows } = await run({
      query: `SELECT customer, year, amount FROM (${SALES})`,
      columns: [SUMMED],
      pivot: { across: 'year', value: 'amount' },
      chart: { type: 'bar', x: 'year', y: ['amount'] },
    });
    const query = {
      sort: ['amount:2026', 'ASC'],
      filter: { where: { 'amount:Total': { max: 99 } } },
    };
    const shown = await view(query);
    const keys = shown.table.columns.map(({ key }: any) => key);
    expect(keys).toEqual(['customer', 'amount:2025', 'amount:2026', 'amount:Total']);
    expect(textOf(shown)).toEqual(['Ezra 4.00 4.00', 'apple 20.25 20.25', 'Total 24.25 24.25']);
    expect(shown.chart).toMatchObject({ labels: ['2026'], series: [{ texts: ['24.25'] }] });
    expect(csvRows(await file(query)).slice(1)).toEqual([
      ['Ezra', '2026', '4'],
      ['apple', '2026', '20.25'],
      ['apple', '2026', ''],
    ]);
    expect((await xlsxRows(await file({ ...query, format: 'xlsx' })))[1]?.[0]).toBe('Ezra');
    expect((await rows({ filter: { where: { year: 2025 } } })).totals).toEqual({
      amount: '1550.5',
    });
  });
});

describe('a large result', () => {
  it('gives any page with its subtotals, sorted or not', async () => {
    const query = numbered(30_000, `id / 4 AS batch, 2 AS amount, '${'x'.repeat(30)}' AS filler`);
    const columns = [SUMMED, { name: 'filler', hidden: true }];
    const { view, rows } = await run({ query, columns, groupBy: 'batch' });
    expect(textOf(await view({ range: [29_999, 30_099] }))).toEqual([
      '29999 7,499 2',
      '7,499 total 8',
      'Total 60,000',
    ]);
    const sort = ['batch', 'DESC'];
    // Sorted rows are kept in blocks of 2,000.
    expect(textOf(await view({ sort, range: [1999, 1999] }))).toEqual([
      '28003 7,000 2',
      '7,000 total 8',
      'Total 60,000',
    ]);
    expect(textOf(await view({ sort, range: [2000, 2000] }))).toEqual([
      '27996 6,999 2',
      'Total 60,000',
    ]);
    expect((await rows({ range: [29_999, 29_999] })).rows).toEqual([['29999', '7499', '2']]);
    expect(await rows({ sort, range: [30_000, 30_001] })).toMatchObject({
      rows: [],
      total: 30_000,
    });
  });

  it('is paged, but not sorted, if it does not fit in MAX_GRID_BYTES', async () => {
    const { rows, path } = await run({ query: numbered(6000, 'hex(zeroblob(500)) AS filler') });
    expect((await rows({ range: [5999, 5999] })).rows[0][0]).toBe('5999');
    const { status, body } = await admin.get(withQuery(`${path}/rows`, { sort: ['id', 'DESC'] }));
    expect([status, body.message]).toEqual([413, expect.stringContaining('MAX_GRID_BYTES')]);
  });
});

describe('a download', () => {
  const sections = [
    { title: 'All', query: 'SELECT 1 AS one' },
    { title: 'Sales', query: SALES, columns: [HIDDEN, SUMMED] },
  ];
  const query = { section: 1, sort: ['customer', 'ASC'], filter: { ...WEST, q: 'e' } };

  it('has what the grid shows, and the audit says only that it was filtered', async () => {
    const { file, report } = await run(...sections);
    const csv = csvRows(await file(query));
    expect(csv.map((row) => row[1])).toEqual(['customer', 'apple', 'Émile', 'Ezra']);
    expect(csv[0]).not.toContain('note');

    const bytes = await file({ ...query, format: 'xlsx' });
    const { worksheets } = await new ExcelJS.Workbook().xlsx.load(bytes as any);
    expect(worksheets.map(({ name }) => name)).toEqual(['Sales', 'Filter']);
    expect(worksheets[0]?.getCell('D5').result).toBe(304);
    expect(worksheets[1]?.getColumn(1).values.slice(1)).toEqual([
      'Sales',
      'Filtered: 3 of 5 rows.',
      'The search is "e".',
      'region is "West".',
    ]);

    await file({ ...query, filter: {} });
    const events = await downloadsOf(report.id, 3);
    expect(events.filter(({ summary }: any) => summary.endsWith(', filtered'))).toHaveLength(2);
    expect(JSON.stringify(events)).not.toContain('West');
  });

  it("writes a filter's numbers as the report does", async () => {
    const query = 'SELECT 1004.61 AS net, 0.505 AS share';
    const report = await admin.ok('POST', '/reports/instant', {
      name: 'Umsatz',
      locale: 'de-DE',
      sections: [{ query, columns: [{ name: 'share', format: '0.0%' }] }],
    });
    const path = `/reports/executions/${(await runToEnd(admin, report.id)).id}/download`;
    const filter = { where: { net: { min: '1.000', max: '2000.5' }, share: '0.505' } };
    const { bytes } = await admin.get(withQuery(path, { format: 'xlsx', filter }));
    const { worksheets } = await new ExcelJS.Workbook().xlsx.load(bytes as any);
    expect(worksheets[1]?.getColumn(1).values.slice(-2)).toEqual([
      'net is from 1 to 2000,5.',
      'share is 50,5%.',
    ]);
  });

  it('keeps a plain workbook plain when it is only sorted', async () => {
    const { file } = await run({ query: `SELECT amount FROM (${SALES}) WHERE amount > 100` });
    const sheet = await xlsxRows(await file({ format: 'xlsx', sort: ['amount', 'ASC'] }));
    expect(sheet).toEqual([['amount'], [300], [1250.5]]);
  });

  describePdf('as a PDF', () => {
    it('says how it was filtered', async () => {
      const text = await pdfText(await (await run(...sections)).file({ ...query, format: 'pdf' }));
      expect(text).toContain('Filtered: 3 of 5 rows. The search is "e". region is "West".');
      expect(text).toMatch(/apple.*Émile.*Ezra.*Total +304\.00/s);
      expect(text).not.toContain('Zebra');
    });

    it('has plain sums with a filter, and none with a sort alone', async () => {
      const { file } = await run({ query: SALES });
      const sorted = { format: 'pdf', sort: ['amount', 'ASC'] };
      expect(await pdfText(await file(sorted))).not.toMatch(/sums|1,574/);
      expect(await pdfText(await file({ ...sorted, filter: WEST }))).toMatch(/Plain sums +304\.00/);
    });
  });

  it("of a split delivery has only the recipient's rows", async () => {
    const [ann, bo] = [newAddress('ann'), newAddress('bo')];
    const report = await newAutoMail(admin, {
      query: numbered(12_000, `iif(id % 2, '${ann}', '${bo}') AS owner`),
      mailTo: [ann, bo],
      burstColumn: 'owner',
      attachments: ['csv'],
    });
    const path = `/reports/deliveries/${(await runNow(admin, report)).id}/download`;
    const idsFor = async (whose: object) => {
      const asked = { ...whose, sort: ['id', 'DESC'], filter: { where: { id: { max: 3 } } } };
      return csvRows((await admin.get(withQuery(path, asked))).bytes).map(([id]) => id);
    };
    expect(await idsFor({})).toEqual(['id', '3', '2', '1', '0']);
    expect(await idsFor({ recipient: ann })).toEqual(['id', '3', '1']);
    expect(await idsFor({ recipient: bo })).toEqual(['id', '2', '0']);
  });
});

it("records each person's pages of a section once in ten minutes", async () => {
  const { report, view, rows, path } = await run({ query: SALES }, { query: SALES });
  await Promise.all([view(), view({ filter: WEST }), rows({ range: [2, 3] })]);
  await rows({ section: 1 });
  const colleague = await newUser(admin, { role: 'admin' });
  await colleague.ok('GET', `${path}/rows`);
  await downloadsOf(report.id, 3);
  server.clock.advance(10 * 60_000);
  await view();
  await downloadsOf(report.id, 4);
});
