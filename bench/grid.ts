import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { GridQuery } from '../contracts/grid.ts';
import type { SectionView } from '../contracts/views.ts';
import type { Client } from '../tests/harness/client.ts';
import { spawnServer } from '../tests/harness/process.ts';
import { duration, type Figure, megabytes, note, whole } from './figures.ts';
import { percentile, timed, until } from './timing.ts';
import { fillList, listTimesDuring } from './transfer/busy.ts';
import { laidOutReportOn, reportOn } from './transfer/download.ts';
import { type Sales, withSales } from './transfer/sales.ts';
import { cpuMsOf, memoryOf, peakMemoryDuring } from './usage.ts';

const PERIOD = { startDate: '2025-01-01', endDate: '2025-12-31' };
const PAGE = 100;
const LATER_PAGES = 20;
const AMOUNT_AT = 8;
/** V8 gives back the memory of a run in steps. */
const SETTLE_MS = 10_000;

/** A request of the grid, and the same in SQL. */
interface Case {
  work: string;
  query: GridQuery;
  order?: string;
  where?: string;
  hasSubtotals?: boolean;
}

const BY_NUMBER: Case = {
  work: 'sort by a number',
  query: { sort: ['amount', 'DESC'] },
  order: 'amount DESC',
};
const BY_TEXT: Case = {
  work: 'sort by a text that differs in every row',
  query: { sort: ['remark', 'ASC'] },
  order: 'remark COLLATE "en-x-icu"',
};
const CASES: Case[] = [
  BY_NUMBER,
  BY_TEXT,
  // An empty filter makes the server add up the amounts too.
  {
    ...BY_NUMBER,
    work: 'sort by a number, with two sums',
    query: { ...BY_NUMBER.query, filter: {} },
  },
  { ...BY_TEXT, work: 'sort by that text, with two sums', query: { ...BY_TEXT.query, filter: {} } },
  {
    work: 'search for two words',
    query: { filter: { q: 'ZÜRICH sku-12' } },
    where: "region = 'Zürich' AND product LIKE 'SKU-12%'",
  },
  {
    work: 'search for an amount as it is shown',
    query: { filter: { q: '1,250.50' } },
    where: 'amount = 1250.5',
  },
  { work: 'page, unsorted', query: { filter: {} } },
  { work: 'page with a subtotal for every 1,000', query: {}, hasSubtotals: true },
];

async function storedRun(admin: Client, reportId: string): Promise<string> {
  const { id } = await admin.ok('POST', `/reports/instant/${reportId}/execute`, PERIOD);
  const path = `/reports/executions/${id}`;
  await until('the execution', async () => (await admin.ok('GET', path)).status !== 'running');
  return `${path}/sections/0`;
}

function pageOf(
  admin: Client,
  path: string,
  { query }: Case,
  offset: number,
): Promise<SectionView> {
  return admin.list(path, { ...query, range: [offset, offset + PAGE - 1] });
}

/** Compares a page's rows, and the count and the sum of all that match, with the database's own. */
async function checkPage(
  { psql }: Sales,
  tableName: string,
  { query, order, where = 'true', hasSubtotals }: Case,
  offset: number,
  { table }: SectionView,
): Promise<void> {
  const matches = `FROM ${tableName} WHERE ${where}`;
  const ids = await psql(
    `SELECT id ${matches} ORDER BY ${order ?? 'id'}, id OFFSET ${offset} LIMIT ${PAGE}`,
  );
  const rows = table?.lines.filter(({ kind }) => kind === 'row');
  assert.equal(rows?.map(({ values }) => values[0]).join('\n'), ids);
  const totals = `${table?.rowCount}|${table?.total?.values[AMOUNT_AT] ?? ''}`;
  const sum = query.filter || hasSubtotals ? 'sum(amount)' : 'NULL';
  assert.equal(totals, await psql(`SELECT count(*), ${sum} ${matches}`));
}

function under(work: string, ms: number, mostMs: number): Figure {
  const target = mostMs < 1000 ? `< ${mostMs} ms` : `< ${mostMs / 1000} s`;
  return { work, measured: duration(ms), target, met: ms < mostMs };
}

async function measureTimes(sales: Sales): Promise<Figure[]> {
  const server = await spawnServer({ env: { WAREHOUSE_URL: sales.url } });
  const admin = await server.admin();
  await fillList(admin);
  const plain = await storedRun(admin, await reportOn(admin, 'million'));
  const grouped = await storedRun(admin, await laidOutReportOn(admin, 'million'));
  const figures: Figure[] = [];
  const later: number[] = [];

  for (const each of CASES) {
    const path = each.hasSubtotals ? grouped : plain;
    const cpuBefore = cpuMsOf(server.pid());
    const first = pageOf(admin, path, each, 0);
    const ms = await timed(() => first);
    note(`${each.work}: ${duration(ms)}, ${duration(cpuMsOf(server.pid()) - cpuBefore)} of CPU`);
    figures.push(under(`Grid of 1,000,000 rows, first ${each.work}`, ms, 5000));
    await checkPage(sales, 'million', each, 0, await first);
    const last = Math.max(((await first).table?.rowCount ?? 0) - PAGE, 0);
    for (let step = LATER_PAGES; step > 0; step--) {
      const offset = Math.floor((last * step) / LATER_PAGES);
      const page = pageOf(admin, path, each, offset);
      later.push(await timed(() => page));
      if (step % 10 === 0) await checkPage(sales, 'million', each, offset, await page);
    }
  }

  async function keepSorting(): Promise<void> {
    for (const column of ['booked_at', 'customer', 'quantity'])
      await admin.list(plain, { sort: [column, 'DESC'] });
  }
  const lists = await listTimesDuring(admin, keepSorting());
  await server.stop();
  note(`${lists.length} lists during sorts: the longest took ${duration(Math.max(...lists))}`);
  return [
    ...figures,
    under(`The slowest of ${later.length} later pages, the last ones too`, Math.max(...later), 200),
    under('p99 of a list during sorts', percentile(lists, 0.99), 100),
  ];
}

/** On a new server, whose idle memory holds nothing that an earlier sort left. */
async function measureMemory(sales: Sales, table: string, rows: number): Promise<Figure> {
  const server = await spawnServer({ env: { WAREHOUSE_URL: sales.url } });
  const admin = await server.admin();
  const path = await storedRun(admin, await reportOn(admin, table));
  await sleep(SETTLE_MS);
  const idle = memoryOf(server.pid());
  const sorting = pageOf(admin, path, BY_NUMBER, rows - PAGE);
  let ms = 0;
  const peak = await peakMemoryDuring(server.pid(), async () => (ms = await timed(() => sorting)));
  note(
    `Sorting ${table}: ${duration(ms)}, ${megabytes(idle)} idle, ${megabytes(peak)} at the peak`,
  );
  await checkPage(sales, table, BY_NUMBER, rows - PAGE, await sorting);
  await server.stop();
  return {
    work: `Memory over idle, sorting ${whole(rows)} rows`,
    measured: megabytes(peak - idle),
    target: '≤ 300 MB',
    met: peak - idle <= 300e6,
  };
}

export function measureGrid(): Promise<Figure[]> {
  return withSales(async (sales) => {
    await sales.create('million', 1e6);
    const figures = [...(await measureTimes(sales)), await measureMemory(sales, 'million', 1e6)];
    await sales.create('five_million', 5e6);
    return [...figures, await measureMemory(sales, 'five_million', 5e6)];
  });
}
