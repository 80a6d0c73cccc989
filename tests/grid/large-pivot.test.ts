import { expect, it } from 'vitest';
import { withQuery } from '../harness/client.ts';
import { csvRows, newReport, runToEnd } from '../harness/reports.ts';
import { startServer } from '../harness/server.ts';

const query = `WITH RECURSIVE n (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 95999)
  SELECT 'item ' || (i / 12) AS item, i % 12 AS month, i / 12 AS amount FROM n`;

it('pages, sorts, filters and downloads a pivot that is large enough for a thread', async () => {
  const admin = await (await startServer()).admin();
  const sections = [{ query, pivot: { across: 'month', value: 'amount' } }];
  const run = await runToEnd(admin, (await newReport(admin, query, { sections })).id);
  const path = `/reports/executions/${run.id}`;
  const firstRow = async (asked = {}) => {
    const { table } = await admin.list(`${path}/sections/0`, asked);
    return [table.rowCount, ...table.lines[0].cells.slice(0, 2)];
  };
  const filter = { where: { 'amount:3': { min: 7998 } } };
  expect(await firstRow()).toEqual([8000, 'item 0', '0']);
  expect(await firstRow({ sort: ['amount:3', 'DESC'] })).toEqual([8000, 'item 7999', '7,999']);
  expect(await firstRow({ filter })).toEqual([2, 'item 7998', '7,998']);

  const file = await admin.get(withQuery(`${path}/download`, { filter }));
  expect(file.headers.get('content-disposition')).toContain('_filtered.csv');
  expect(csvRows(file.bytes)).toHaveLength(1 + 2 * 12);
});
