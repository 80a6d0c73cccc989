import { beforeAll, expect, it } from 'vitest';
import { type Client, grant, newUser } from '../harness/client.ts';
import { newReport, runToEnd } from '../harness/reports.ts';
import { startServer } from '../harness/server.ts';

const query = `SELECT 'West' AS region, 1042 AS code, 'Q1' AS quarter, 5 AS amount
  UNION ALL SELECT NULL, 7, 'Q2', 6`;

let admin: Client;
let target: { id: string };

beforeAll(async () => {
  admin = await (await startServer()).admin();
  target = await newReport(admin, 'SELECT :area, :customer WHERE :me IN (:me)', {
    name: 'Orders',
    parameters: [
      { name: 'area', type: 'text' },
      { name: 'customer', type: 'number' },
      { name: 'me', label: 'Seller', type: 'text', from: 'user.username' },
    ],
  });
});

const linked = (parameters: object, reportId = target.id) => ({
  name: 'code',
  link: { reportId, parameters },
});
const reportWith = (columns: object[], more = {}) =>
  newReport(admin, query, { sections: [{ query, columns, ...more }] });
const viewOf = (client: Client, run) =>
  client.ok('GET', `/reports/executions/${run.id}/sections/0`);

it("gives a row's raw values, to those who may run the other report", async () => {
  const column = { ...linked({ area: 'region', customer: 'code' }), format: '#,##0' };
  const report = await reportWith([column]);
  const reader = await newUser(admin);
  await grant(admin, reader, 'instant_report', report.id, 'execute', { runOnly: true });
  const run = await runToEnd(reader, report.id);
  const linkOf = async () => (await viewOf(reader, run)).table.columns[1].link;

  await grant(admin, reader, 'instant_report', target.id, 'read');
  expect(await linkOf()).toBeUndefined();
  await grant(admin, reader, 'instant_report', target.id, 'execute', { runOnly: true });
  expect(await linkOf()).toEqual({ reportId: target.id, parameters: { area: 0, customer: 1 } });
  const [first, second] = (await viewOf(reader, run)).table.lines;
  expect([first.cells[1], first.values.slice(0, 2), second.values.slice(0, 2)]).toEqual([
    '1,042',
    ['West', '1042'],
    [null, '7'],
  ]);
});

it("passes no hidden column and none of a pivot's sums, and says so", async () => {
  const pivot = { across: 'quarter', value: 'amount' };
  for (const [columns, more, cause] of [
    [[linked({ area: 'region' }), { name: 'region', hidden: true }], {}, '"region" is hidden'],
    [[linked({ customer: 'amount' })], { pivot }, '"amount" does not name the pivot\'s rows'],
  ] as const) {
    const run = await runToEnd(admin, (await reportWith([...columns], more)).id);
    expect(run.warnings.join()).toContain(
      `The column "code" has no link, because the column ${cause}`,
    );
    expect((await viewOf(admin, run)).table.columns.filter(({ link }) => link)).toEqual([]);
  }
});

it('refuses a link that could not work, but not an edit beside one that stopped working', async () => {
  for (const [column, cause] of [
    [linked({}, 'nothing'), 'it leads to no report that you may run'],
    [linked({ other: 'code' }), '"Orders" has no parameter other'],
    [linked({ me: 'code' }), 'Seller is filled from the person who runs "Orders"'],
    [linked({ start_date: 'code' }), 'it must pass both start_date and end_date, or neither'],
  ] as const) {
    const { body } = await admin.post('/reports/instant', {
      name: 'A',
      sections: [{ query, columns: [column] }],
    });
    expect(body.message).toBe(`The link of "code" cannot be saved: ${cause}`);
  }
  const gone = await newReport(admin, 'SELECT 1');
  const report = await reportWith([linked({}, gone.id)]);
  await admin.ok('DELETE', `/reports/instant/${gone.id}`);
  await admin.ok('PUT', `/reports/instant/${report.id}`, { query: `${query} LIMIT 1` });
  const view = await viewOf(admin, await runToEnd(admin, report.id));
  expect(view.table.columns[1]).not.toHaveProperty('link');
});
