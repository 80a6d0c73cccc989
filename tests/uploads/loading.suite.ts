import { expect, test } from 'vitest';
import type { Client } from '../harness/client.ts';
import { csvOf, editedWorkbook, newName, send, type Sql, stockIn } from './helpers.ts';

const HEADER = 'Sku,Qty,Price\n';

/** What holds on every database. */
export function loadingSuite(context: () => { admin: Client; sql: Sql; dataSourceId: string }) {
  function stock(fields = {}, sku?: string) {
    const { admin, sql, dataSourceId } = context();
    return stockIn(admin, sql, { dataSourceId, ...fields }, sku);
  }
  const load = async (upload, content, fields?) =>
    (await send(context().admin, upload, content, fields)).body;

  test('insert stores the good rows, and names each bad one', async () => {
    const upload = await stock();
    const batch = await load(upload, `${HEADER}A,1,2.5\nB,x,1\nA,2,1\nC,-1,1\nD,4,\nE,5,1\n`);
    expect(batch).toMatchObject({
      status: 'completed_with_errors',
      total: 6,
      successful: 2,
      failed: 4,
      inserted: 2,
    });
    expect(batch.results[0]).toEqual({
      row: 2,
      status: 'success',
      data: { sku: 'A', qty: '1', price: '2.50' },
    });
    expect(batch.results.map(({ error }) => error)).toEqual([
      undefined,
      expect.stringMatching(/^Qty: "x" is not/),
      'Another row already has this sku',
      expect.stringContaining('check'),
      'Price is required',
      undefined,
    ]);
    expect(await upload.stored()).toEqual(['A,1', 'E,5']);
    expect(await context().admin.ok('GET', `/uploads/batches/${batch.id}`)).toEqual(batch);
  });

  test('upsert updates by key, and a dry run only says that it would', async () => {
    const upload = await stock({ mode: 'upsert', keyColumns: ['sku'] });
    await load(upload, `${HEADER}A,1,1\nB,2,1\n`);
    const file = `${HEADER}B,7,1\nC,3,1\nD,-1,1\n`;
    const counts = { total: 3, successful: 2, inserted: 1, updated: 1, failed: 1 };
    expect(await load(upload, file, { dryRun: true })).toMatchObject({
      status: 'dry_run',
      ...counts,
    });
    expect(await upload.stored()).toEqual(['A,1', 'B,2']);
    expect(await load(upload, file)).toMatchObject({ status: 'completed_with_errors', ...counts });
    expect(await upload.stored()).toEqual(['A,1', 'B,7', 'C,3']);
  });

  test('replace swaps the keys in the file, and never by halves', async () => {
    const upload = await stock({ mode: 'replace', keyColumns: ['sku'] }, 'text');
    await load(upload, `${HEADER}Q1,1,1\nQ1,2,1\nQ2,3,1\n`);
    expect(await load(upload, `${HEADER}Q1,8,1\nQ1,x,1\n`)).toMatchObject({
      status: 'rejected',
      deleted: 0,
    });
    expect(await upload.stored()).toEqual(['Q1,1', 'Q1,2', 'Q2,3']);
    expect(await load(upload, `${HEADER}Q1,9,1\n`)).toMatchObject({
      status: 'completed',
      deleted: 2,
      inserted: 1,
    });
    expect(await upload.stored()).toEqual(['Q1,9', 'Q2,3']);
  });

  test('all or nothing stores nothing, and claims nothing', async () => {
    const upload = await stock();
    const batch = await load(upload, `${HEADER}A,1,1\nB,-1,1\n`, { allOrNothing: true });
    expect(batch).toMatchObject({
      status: 'rejected',
      total: 2,
      successful: 0,
      inserted: 0,
      failed: 1,
    });
    expect(batch.results.map(({ status }) => status)).toEqual(['not_stored', 'error']);
    const rows = await context().admin.list(`/uploads/batches/${batch.id}/rows`, {
      filter: { status: 'success' },
    });
    expect(rows).toEqual({ results: [], total: 0 });
    expect(await upload.stored()).toEqual([]);
  });

  test('values are rounded only on request, and those that were stored are counted', async () => {
    const upload = await stock();
    const file = `${HEADER}A,1,0.0051\nB,-1,0.1234\n`;
    expect((await load(upload, file)).results[0].error).toMatch(/round/i);
    await context().admin.ok('PUT', `/uploads/${upload.id}`, { roundDecimals: true });
    expect(await load(upload, file)).toMatchObject({ successful: 1, rounded: 1 });
    expect(await context().sql(`select price from ${upload.tableName}`)).toEqual([['0.01']]);
  });

  test('a table is created from the rules, and its templates upload once filled in', async () => {
    const { admin, sql, dataSourceId } = context();
    const tableName = newName();
    const upload = await admin.ok('POST', '/uploads', {
      name: 'Fees',
      tableName,
      dataSourceId,
      createTable: true,
      columnMapping: { Code: 'code', 'Due, on': 'due', Fee: 'fee' },
      validationRules: [
        { column: 'due', type: 'dataType', value: 'date' },
        { column: 'fee', type: 'dataType', value: 'decimal' },
      ],
    });
    const csv = await admin.get(`/uploads/${upload.id}/template?format=csv`);
    const xlsx = await admin.get(upload.sampleFileUrl);
    expect(csv.headers.get('content-disposition')).toContain(`${tableName}_template.csv`);
    expect(xlsx.headers.get('content-disposition')).toContain(`${tableName}_template.xlsx`);

    await load(upload, `${csv.bytes}007,2025-03-04,1.5\r\n`);
    const filled = await editedWorkbook(xlsx.bytes, (sheet) => {
      sheet.getRow(2).values = ['008', new Date('2025-03-05'), 2.25];
    });
    await load(upload, filled, { fileName: 'fees.xlsx' });
    expect(await sql(`select * from ${tableName} order by 1`)).toEqual([
      ['007', '2025-03-04', '1.5'],
      ['008', '2025-03-05', '2.25'],
    ]);
  });

  test('the rejected rows upload once they are fixed, and not before', async () => {
    const upload = await stock();
    const batch = await load(upload, `${HEADER}A,1,1\nB,x,1\nC,-1,1\nD,1,000,2\n`);
    const { bytes } = await context().admin.get(batch.rejectedUrl);
    const fixed = await editedWorkbook(bytes, (sheet) => {
      sheet.getCell('B2').value = 2;
      sheet.getCell('B3').value = 3;
    });
    expect(await load(upload, fixed, { fileName: 'fixed.xlsx' })).toMatchObject({
      successful: 2,
      failed: 1,
    });
    expect(await upload.stored()).toEqual(['A,1', 'B,2', 'C,3']);
  });

  test('a load that the database refuses as a whole has failed, and says why', async () => {
    const upload = await stock({ mode: 'replace' });
    await load(upload, `${HEADER}A,1,1\n`);
    const child = newName();
    await context().sql(
      `create table ${child} (sku varchar(10) references ${upload.tableName} (sku) on delete cascade)`,
    );
    const file = `${HEADER}B,1,1\n`;
    expect(await load(upload, file, { dryRun: true })).toMatchObject({ code: 'load_refused' });
    expect(await load(upload, file)).toMatchObject({
      status: 'failed',
      successful: 0,
      error: expect.stringContaining(child),
    });
    expect(await upload.stored()).toEqual(['A,1']);
  });

  test('of 80,000 rows, 1,000 break constraints and the rest are stored', async () => {
    const upload = await stock();
    const line = (index) =>
      index % 160 === 79 ? `K0,1,1` : `K${index},${index % 160 === 159 ? -1 : 1},1`;
    const batch = await load(upload, csvOf('Sku,Qty,Price', 80_000, line));
    expect(batch).toMatchObject({ total: 80_000, successful: 79_000, failed: 1000 });
    expect(batch.results).toHaveLength(1000);
    expect(await upload.count()).toBe(79_000);

    const page = async (filter, range) => {
      const { results, total } = await context().admin.list(`/uploads/batches/${batch.id}/rows`, {
        filter,
        range,
      });
      return [total, results.map(({ row }) => row)];
    };
    const bad = Array.from({ length: 1000 }, (_, index) => index * 80 + 81);
    expect(await page({ status: 'error' }, [0, 999])).toEqual([1000, bad]);
    expect(await page({ status: 'success' }, [78_998, 79_005])).toEqual([79_000, [79_999, 80_000]]);
    expect(await page({}, [49_999, 50_001])).toEqual([80_000, [50_001, 50_002, 50_003]]);
  });
}
