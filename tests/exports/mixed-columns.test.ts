/** SQLite lets one column of a result hold both numbers and text. */
import { afterAll, beforeAll, expect, test } from 'vitest';
import type { Client } from '../harness/client.ts';
import { newReport, runToEnd } from '../harness/reports.ts';
import { type Server, startServer } from '../harness/server.ts';
import { openSqlite } from './databases.ts';
import { expectCsv, expectWorkbook } from './readers.ts';
import { number, text, texts, type Value } from './values.ts';

let server: Server;
let admin: Client;

beforeAll(async () => {
  server = await startServer();
  admin = await server.admin();
  const source = await openSqlite(server, admin);
  source.execute(`CREATE TABLE t (amt decimal(10,2), q integer, stray decimal(10,2), label text);
    INSERT INTO t VALUES (10.5, 2, 10.5, 'a'), (20.25, 1, 20.25, 'b'), (NULL, 0, '', 'c'), (-3, 1, -3, 'd')`);
  source.close();
});
afterAll(() => server?.stop());

async function expectExport(sql: string, values: Value[], warning: RegExp): Promise<void> {
  const run = await runToEnd(admin, (await newReport(admin, sql)).id);
  const download = async (format: string) =>
    (await admin.get(`/reports/executions/${run.id}/download?format=${format}`)).bytes;
  const table = [text('v'), ...values].map((value) => [value]);
  expectCsv(await download('csv'), table, sql);
  await expectWorkbook(await download('xlsx'), table, sql);
  expect(run.warnings).toEqual([expect.stringMatching(warning)]);
}

test.each([
  ["SELECT coalesce(amt, '') AS v FROM t", [10.5, 20.25, '', -3]],
  ["SELECT ifnull(amt, '-') AS v FROM t", [10.5, 20.25, '-', -3]],
  [
    "SELECT CASE WHEN q = 0 THEN 'n/a' ELSE amt * 1.0 / q END AS v FROM t",
    [5.25, 20.25, 'n/a', -3],
  ],
  ["SELECT iif(amt < 0, amt, '') AS v FROM t", ['', '', '', -3]],
  ["SELECT 'none' AS v UNION ALL SELECT -q FROM t", ['none', -2, -1, 0, -1]],
  ['SELECT label AS v FROM t WHERE q = 0 UNION ALL SELECT -q FROM t', ['c', -2, -1, 0, -1]],
  ["SELECT iif(q = 0, '007', q) AS v FROM t", [2, 1, '007', 1]],
])('numbers stay numbers beside stray text: %s', (sql, cells) =>
  expectExport(
    sql,
    cells.map((cell) => (typeof cell === 'number' ? number(String(cell)) : text(cell))),
    /^Column "v" has \d values? that Excel cannot hold as a number/,
  ),
);

test('a declared column with stray text keeps its numbers above a total', () =>
  expectExport(
    'SELECT stray AS v FROM t UNION ALL SELECT sum(stray) FROM t',
    [number('10.50'), number('20.25'), text(''), number('-3.00'), number('27.75')],
    /^Column "v" has 1 value that Excel cannot hold as a number/,
  ));

test.each([
  ['SELECT iif(amt < 0, amt, label) AS v FROM t', ['a', 'b', 'c', '-3'], 1],
  ['SELECT iif(q = 1, amt, label) AS v FROM t', ['a', '20.25', 'c', '-3'], 2],
  ['SELECT label AS v FROM t UNION ALL SELECT sum(amt) FROM t', ['a', 'b', 'c', 'd', '27.75'], 1],
  ["SELECT iif(q = 0, '12E3', q) AS v FROM t", ['2', '1', '12E3', '1'], 4],
])('a column that stays text warns of its numbers: %s', (sql, cells, count) =>
  expectExport(sql, texts(...cells), new RegExp(`^Column "v" has ${count} values? in the form of`)),
);

test('digits that are stored as text stay text, without a warning', async () => {
  const report = await newReport(admin, 'SELECT CAST(coalesce(amt, label) AS text) FROM t');
  const run = await runToEnd(admin, report.id);
  const page = await admin.list(`/reports/executions/${run.id}/rows`);
  expect(page.columns).toMatchObject([{ type: 'text' }]);
  expect(run.warnings).toEqual([]);
});
