import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { afterAll, beforeAll, expect, it } from 'vitest';
import exportCases from '../cases/exports.json' with { type: 'json' };
import queries from '../cases/queries.json' with { type: 'json' };
import type { Client } from '../harness/client.ts';
import { csvRows, MARCH, newReport, runToEnd, xlsxRows } from '../harness/reports.ts';
import { type Server, startServer } from '../harness/server.ts';
import { newMariaDbDatabase, newPostgresDatabase } from '../stack/shared.ts';
import { describeWith } from '../stack/skip.ts';

const describePostgres = await describeWith('postgres');
const describeMariaDb = await describeWith('mariadb');
const PASSWORD = 'reader-s3cret';

describePostgres('a PostgreSQL warehouse', () => {
  let server: Server;
  let admin: Client;
  let db: pg.Client;
  let readerUrl: string;

  beforeAll(async () => {
    const url = await newPostgresDatabase();
    db = new pg.Client(url);
    await db.connect();
    const role = `reader_${process.pid}`;
    await db.query(`CREATE TABLE sales (n int); INSERT INTO sales VALUES (3);
      CREATE ROLE ${role} LOGIN PASSWORD '${PASSWORD}'; GRANT SELECT ON sales TO ${role}`);
    readerUrl = Object.assign(new URL(url), { username: role, password: PASSWORD }).href;
    server = await startServer({
      env: { WAREHOUSE_URL: url, TZ: 'Pacific/Auckland', TIME_ZONE: '' },
    });
    admin = await server.admin();
  });
  afterAll(() => Promise.all([server.stop(), db.end()]));

  it.each([...queries, ...exportCases])('$name', async ({ sql, report, csv, xlsx }: any) => {
    const run = await runToEnd(admin, (await newReport(admin, sql, report)).id);
    expect(csvRows((await admin.get(run.downloadUrl)).bytes)).toEqual(csv);
    const [header, ...cells] = await xlsxRows((await admin.get(run.excelUrl)).bytes);
    expect(header).toEqual(csv[0]);
    if (xlsx) expect(cells).toEqual(xlsx);
  });

  it.each([
    ['bigint', '1000000000000000'],
    ['numeric', '12345678901234.56'],
    ['numeric(6,2)', 'NaN'],
    ['real', '-Infinity'],
    ['double precision', '5e-324'],
    ['double precision', '1e+308'],
  ])('warns of one %s %s among many plain numbers', async (type, value) => {
    const sql = `SELECT (CASE n WHEN 1500 THEN '${value}' ELSE '7' END)::${type} AS amount,
      repeat('x', 200) FROM generate_series(1, 3000) n`;
    const run = await runToEnd(admin, (await newReport(admin, sql)).id);
    expect(run.warnings).toEqual([expect.stringContaining('"amount" has 1 value')]);
  });

  it('cannot be written by a report', async () => {
    const run = await runToEnd(
      admin,
      (await newReport(admin, 'WITH gone AS (DELETE FROM sales RETURNING n) SELECT * FROM gone'))
        .id,
    );
    expect([run.status, (await db.query('SELECT n FROM sales')).rows]).toEqual([
      'failed',
      [{ n: 3 }],
    ]);
  });

  it('stops a cancelled query in the database', async () => {
    const sleeping = async () =>
      (
        await db.query(
          "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'",
        )
      ).rowCount;
    const { id } = await admin.ok(
      'POST',
      `/reports/instant/${(await newReport(admin, 'SELECT pg_sleep(300)')).id}/execute`,
      MARCH,
    );
    await expect.poll(sleeping).toBe(1);
    await admin.ok('POST', `/reports/executions/${id}/cancel`);
    await expect.poll(sleeping).toBe(0);
  });

  it("points to the place of a preview's error", async () => {
    const query = 'SELECT :start_date AS d, nope FROM sales';
    expect((await admin.post('/reports/preview', { query })).body.details).toEqual({
      position: query.indexOf('nope'),
    });
  });

  it('warns of an account that can write', async () => {
    const { ok, warnings } = await admin.ok('POST', '/admin/data-sources/default/test');
    expect([ok, warnings.join()]).toEqual([true, expect.stringMatching(/superuser/)]);
    expect((await admin.put('/admin/data-sources/default', { name: 'Mine' })).status).toBe(409);
  });

  it('is added, used, edited and removed, and its password is never shown or stored in clear', async () => {
    const source = await admin.ok('POST', '/admin/data-sources', { name: 'Sales', url: readerUrl });
    const path = `/admin/data-sources/${source.id}`;
    expect(await admin.ok('PUT', path, { ...source, name: 'Sales (read only)' })).toMatchObject({
      url: source.url,
      version: 2,
    });
    expect(await admin.ok('POST', `${path}/test`)).toEqual({ ok: true, error: null, warnings: [] });
    expect((await admin.ok('GET', `${path}/schema`)).tables).toMatchObject([
      { name: 'sales', columns: [{ name: 'n', type: 'integer' }] },
    ]);

    const report = await newReport(admin, 'SELECT n FROM sales', {
      name: 'Uses it',
      dataSourceId: source.id,
    });
    expect(
      csvRows((await admin.get((await runToEnd(admin, report.id)).downloadUrl)).bytes),
    ).toEqual([['n'], ['3']]);
    const stored = readdirSync(server.dataDir)
      .filter((name) => name.includes('.sqlite'))
      .map((name) => readFileSync(join(server.dataDir, name), 'latin1'));
    expect(
      [...stored, server.output(), JSON.stringify(await admin.list('/admin/data-sources'))]
        .join()
        .includes(PASSWORD),
    ).toBe(false);

    await admin.ok('PUT', path, { uploadUrl: `${readerUrl}_missing` });
    expect(await admin.ok('POST', `${path}/test`)).toMatchObject({
      ok: false,
      error: expect.stringMatching(/^The upload account.*does not exist/),
    });
    expect((await admin.delete(path)).body.message).toBe(
      'This data source is still in use by: Uses it',
    );
    await admin.ok('DELETE', `/reports/instant/${report.id}`);
    await admin.ok('DELETE', path);
    expect((await admin.list('/admin/data-sources')).dataSources).toMatchObject([
      { id: 'default' },
    ]);
  });

  it("refuses a URL that names a file on Almanac's machine", async () => {
    for (const url of [
      `sqlite://${server.dataDir}/events.sqlite`,
      `${readerUrl}?host=${server.dataDir}`,
    ]) {
      expect(
        Object.keys((await admin.post('/admin/data-sources', { name: 'Own', url })).body.errors),
      ).toEqual(['url']);
    }
  });

  describeMariaDb('beside a MariaDB data source', () => {
    it('runs a report on it', async () => {
      const { id } = await admin.ok('POST', '/admin/data-sources', {
        name: 'Shop',
        url: await newMariaDbDatabase(),
      });
      const report = await newReport(
        admin,
        'SELECT :start_date AS `d:x`, CAST(19.9 AS DECIMAL(6,2)) AS price',
        { dataSourceId: id },
      );
      const { excelUrl } = await runToEnd(admin, report.id);
      expect(await xlsxRows((await admin.get(excelUrl)).bytes)).toEqual([
        ['d:x', 'price'],
        [45717, 19.9],
      ]);
    });
  });
});
