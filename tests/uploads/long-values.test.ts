import ExcelJS from 'exceljs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { sharing } from '../../sheets/uploads.suite.ts';
import type { Client } from '../harness/client.ts';
import { type ServerProcess, spawnServer } from '../harness/process.ts';
import { formOf, newName, send, sqliteOf } from './helpers.ts';

const MB = 1024 * 1024;
const LONG = 'x'.repeat(100_000);
const CUT = expect.stringMatching(/^x{400,500}… \[cut from [\d,]+ characters\]$/);

let server: ServerProcess;
let admin: Client;

beforeAll(async () => {
  server = await spawnServer({ env: { NODE_OPTIONS: '--max-old-space-size=512' } });
  admin = await server.admin();
});
afterAll(() => server?.stop());

function notes(fields = {}, titles = ['Note']) {
  const columnMapping = titles.map((title) => ({ title, column: title.toLowerCase() }));
  const table = { name: 'Notes', tableName: newName(), createTable: true };
  return admin.ok('POST', '/uploads', { ...table, columnMapping, ...fields });
}

const sizeOf = (body: unknown): number => Buffer.byteLength(JSON.stringify(body));

test('a long value in 1,000 cells is stored whole, and shortened in every answer', async () => {
  const upload = await notes();
  const file = await sharing(LONG, 1000);
  const check = await send(admin, upload, file, { dryRun: true });
  const load = await send(admin, upload, file);
  const path = `/uploads/batches/${load.body.id}`;
  const later = [await admin.get(path), await admin.get(`${path}/rows?range=[0,999]`)];
  for (const { body } of [check, load, ...later]) {
    expect(sizeOf(body)).toBeLessThan(MB);
    expect(body.results).toHaveLength(1000);
    expect(body.results[999]).toMatchObject({ data: { note: CUT }, shortened: ['note'] });
  }
  const stored = `select count(*), min(length(note)) from ${upload.tableName}`;
  expect(await sqliteOf(server)(stored)).toEqual([['1000', '100000']]);
});

test('text that repeats past the limit is refused on every route', async () => {
  const upload = await notes();
  const file = await sharing(LONG, 100_000);
  const answers = [
    await send(admin, upload, file),
    await send(admin, upload, file, { dryRun: true }),
    await admin.post('/uploads/proposal', formOf(file)),
  ];
  expect(answers.map(({ status, body }) => [status, body.message])).toEqual(
    Array(3).fill([413, expect.stringMatching(/150 MB.*MAX_UNPACKED_BYTES/)]),
  );
});

test('the bad rows are downloaded whole, though the answer and its reasons are short', async () => {
  const upload = await notes({ mode: 'upsert', keyColumns: ['note'] });
  const text = LONG.slice(0, 30_000);
  // More than the server holds of a results file in memory.
  const { body } = await send(admin, upload, await sharing(text, 701));
  expect(sizeOf(body)).toBeLessThan(2 * MB);
  expect(body.failures[699]).toMatchObject({
    data: { note: CUT },
    error: expect.stringMatching(/cut from 30,000 characters\]" is already in row 2/),
  });
  const download = await admin.get(`/uploads/batches/${body.id}/rejected`);
  const book = await new ExcelJS.Workbook().xlsx.load(download.bytes as any);
  const values = book.worksheets[0].getColumn(1).values.slice(2);
  expect([values.length, values.every((value) => value === text)]).toEqual([700, true]);
});

test('many values of middling length end the lists early, and a page too large is refused', async () => {
  const titles = Array.from({ length: 40 }, (_, index) => `Note${index}`);
  const upload = await notes({}, titles);
  const text = LONG.slice(0, 500);
  const { body } = await send(admin, upload, await sharing(text, 1000, titles));
  expect(body).toMatchObject({ status: 'completed', total: 1000 });
  expect(sizeOf(body.results)).toBeLessThanOrEqual(8 * MB);
  const path = `/uploads/batches/${body.id}`;
  expect((await admin.get(path)).body.results).toHaveLength(body.results.length);
  expect(await admin.get(`${path}/rows?range=[0,999]`)).toMatchObject({
    status: 413,
    body: { message: expect.stringContaining('16 MB') },
  });
  const [last] = (await admin.get(`${path}/rows?range=[999,999]`)).body.results;
  expect([last.row, last.data.note39, last.shortened]).toEqual([1001, text, undefined]);
});
