import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type Client, signIn } from '../harness/client.ts';
import { almanac } from '../harness/process.ts';
import { csvRows, runToEnd } from '../harness/reports.ts';
import { type Server, startServer, temporaryFolder } from '../harness/server.ts';
import { newMariaDbDatabase, newMySqlDatabase, newPostgresDatabase } from '../stack/shared.ts';
import { describeWith } from '../stack/skip.ts';

const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString().slice(0, 10);

function demoOn(warehouseUrl: () => Promise<string | undefined>) {
  let server: Server;
  let admin: Client;

  beforeAll(async () => {
    server = await startServer({ demo: true, env: { WAREHOUSE_URL: await warehouseUrl() } });
    admin = await server.admin();
  });
  afterAll(() => server.stop());

  it('has the seed data, and every report returns rows', async () => {
    const lists = [
      '/admin/users',
      '/admin/access',
      '/reports/instant',
      '/reports/auto-mail',
      '/uploads',
    ];
    const [users, grants, instant, autoMail, uploads] = await Promise.all(
      lists.map((path) => admin.list(path)),
    );
    expect([users, grants, instant, autoMail, uploads].map(({ total }) => total)).toEqual([
      3, 3, 4, 5, 2,
    ]);
    expect(
      (await (await signIn(server.url, 'user', 'user123')).list('/reports/instant')).total,
    ).toBe(2);
    for (const { query, parameters } of [...instant.reports, ...autoMail.reports]) {
      const { rows } = await admin.ok('POST', '/reports/preview', {
        query,
        declared: parameters,
        startDate: daysAgo(0),
        endDate: daysAgo(0),
      });
      expect(Number(rows[0].findLast((cell) => /^[\d.]+$/.test(cell)))).toBeGreaterThan(0);
    }
    const span = await admin.ok('POST', '/reports/preview', {
      query: 'SELECT count(DISTINCT order_date), max(order_date) FROM orders',
    });
    expect(span.rows).toEqual([[expect.stringMatching(/^73[12]$/), daysAgo(0)]]);
    expect((await admin.list('/reports/executions', { filter: { status: 'failed' } })).total).toBe(
      0,
    );
  });

  it('has a month-end pack whose sections agree', async () => {
    const { reports } = await admin.list('/reports/instant', { filter: { q: 'Month-End Pack' } });
    const firstOfMonth = `${daysAgo(0).slice(0, 8)}01`;
    const run = await runToEnd(admin, reports[0].id, {
      startDate: firstOfMonth,
      endDate: daysAgo(0),
    });
    expect(run).toMatchObject({ status: 'completed', warnings: [] });
    const [headlines, trend, pivot, detail] = await Promise.all(
      [0, 1, 2, 3].map((at) => admin.ok('GET', `/reports/executions/${run.id}/sections/${at}`)),
    );
    const revenue = Number(headlines.figures[0].value);
    expect([trend.chart.labels.length, pivot.table.columns.length]).toEqual([12, 14]);
    expect(Number(pivot.table.total.values[12])).toBe(revenue);
    expect(Number(detail.table.total.values[5])).toBe(revenue);

    const [region, customers, , , , spent] = detail.table.lines[0].values;
    const orders = await runToEnd(admin, detail.table.columns[1].link.reportId, {
      startDate: firstOfMonth,
      endDate: daysAgo(0),
      parameters: { region, customers },
    });
    const { totals } = await admin.ok('GET', `/reports/executions/${orders.id}/rows`);
    expect(Number(totals.amount)).toBe(Number(spent));
  });

  it('has statements that add up to the month’s orders, and a stock alert', async () => {
    async function rehearsed(q: string) {
      const [{ id }] = (await admin.list('/reports/auto-mail', { filter: { q } })).reports;
      return admin.ok('POST', `/reports/auto-mail/${id}/rehearse`, {});
    }
    const { id, startDate, endDate, total, unmatchedRows, warnings } =
      await rehearsed('Statements');
    const { rows } = await admin.ok('POST', '/reports/preview', {
      query: `SELECT customer_code, SUM(amount) FROM orders
        WHERE order_date BETWEEN :start_date AND :end_date GROUP BY 1 ORDER BY 1`,
      startDate,
      endDate,
    });
    expect([total, unmatchedRows, warnings]).toEqual([rows.length, 0, []]);
    const { to, text } = await admin.ok('GET', `/reports/rehearsals/${id}/mails/0`);
    const dollars = Number(rows[0][1]).toLocaleString('en-US', {
      style: 'currency',
      currency: 'USD',
    });
    expect([to, text]).toEqual([
      [`orders.${rows[0][0]}@example.com`],
      expect.stringContaining(dollars),
    ]);
    expect((await rehearsed('Low Stock')).mails[0].subject).toMatch(
      /^Low stock: .+ is down to \d+$/,
    );
  });

  it('takes the sample files, and reports on their rows', async () => {
    const { uploads } = await admin.list('/uploads');
    const outcomes = [];
    for (const name of ['products.xlsx', 'customers.csv', 'products-with-errors.csv']) {
      const form = new FormData();
      form.set(
        'file',
        new Blob([readFileSync(new URL(`../../samples/${name}`, import.meta.url))]),
        name,
      );
      const { id } = uploads.find(({ tableName }) => name.startsWith(tableName));
      const { successful, failed } = await admin.ok('POST', `/uploads/${id}/batches`, form);
      outcomes.push([successful, failed]);
    }
    expect(outcomes).toEqual([
      [5, 0],
      [3, 0],
      [2, 2],
    ]);
    const [report] = (await admin.list('/reports/instant', { filter: { q: 'performance' } }))
      .reports;
    const rows = csvRows((await admin.get((await runToEnd(admin, report.id)).downloadUrl)).bytes);
    expect(rows.map(([, product]) => product)).toContain('Crème Caramel Syrup, 750 ml');
  });
}

describe('the demo on SQLite', () => demoOn(async () => undefined));
(await describeWith('postgres'))('the demo on PostgreSQL', () => demoOn(newPostgresDatabase));
(await describeWith('mariadb'))('the demo on MariaDB', () => demoOn(newMariaDbDatabase));
(await describeWith('mysql'))('the demo on MySQL', () => demoOn(newMySqlDatabase));

describe('the demo', () => {
  it('refuses a public address, and a warehouse with other tables', async () => {
    const DATA_DIR = temporaryFolder();
    const exposed = await almanac(['start', '--demo'], { DATA_DIR, PORT: '0', HOST: '0.0.0.0' });
    expect([exposed.code, exposed.output]).toEqual([1, expect.stringContaining('DEMO_EXPOSED=1')]);

    new Sqlite(join(DATA_DIR, 'warehouse.sqlite')).exec('CREATE TABLE orders (id integer)').close();
    const occupied = await almanac(['start', '--demo'], { DATA_DIR, PORT: '0' });
    expect([occupied.code, occupied.output]).toEqual([
      1,
      expect.stringContaining('holds other tables (orders)'),
    ]);
  });

  it('adds no public account to a real installation', async ({ onTestFinished }) => {
    const real = await startServer();
    onTestFinished(() => real.stop());
    await real.halt();
    const { code, output } = await almanac(['start', '--demo'], real.env);
    expect([code, output]).toEqual([1, expect.stringContaining('these hold other data')]);
  });
});
