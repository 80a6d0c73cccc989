import { randomUUID } from 'node:crypto';
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { type Client, newUser } from '../harness/client.ts';
import type { Server } from '../harness/server.ts';
import { formOf, send, type Sql, stockIn } from './helpers.ts';

const FILE = 'Sku,Qty,Price\nA,1,1\nB,x,1\n';
const TEN_MB = 10 * 1024 * 1024;

export function batchSuite(context: () => { admin: Client; sql: Sql; server: Server }) {
  const stock = (fields = {}) => stockIn(context().admin, context().sql, fields, 'text');

  function events(): { type: string; data: string }[] {
    const log = new Database(join(context().server.dataDir, 'events.sqlite'), { readonly: true });
    try {
      return log.prepare('select type, data from events').all() as any;
    } finally {
      log.close();
    }
  }

  function files(): string[] {
    const { dataDir } = context().server;
    const names = readdirSync(dataDir, { recursive: true }).map((name) =>
      join(dataDir, String(name)),
    );
    return names.filter((name) => /\.(original|results)$/.test(name));
  }

  test('a refused file and a dry run leave no trace', async () => {
    const { admin } = context();
    const upload = await stock();
    const trace = () => [
      events().filter(({ type }) => type.startsWith('Batch')).length,
      files().length,
    ];
    await send(admin, upload, FILE);
    const before = trace();
    const key = randomUUID();
    expect((await send(admin, upload, 'Sku\nA\n', { key })).body.code).toBe('missing_columns');
    expect((await send(admin, upload, '', { key })).body.code).toBe('no_rows');
    const doubt = await send(admin, upload, 'Sku,Qty,Price\nA,1,"2,5"\nB,1,2.5\n', { key });
    expect([doubt.status, doubt.body.details.question.field]).toEqual([422, 'decimalMark']);
    const check = await send(admin, upload, FILE, { key, dryRun: true });
    expect((await admin.get(`/uploads/batches/${check.body.id}`)).status).toBe(404);
    expect(trace()).toEqual(before);

    await send(admin, upload, FILE, { key });
    expect(trace()).toEqual(before.map((count) => count + 2));
  });

  test('a repeat is loaded once, and the same file under a new key gets a warning', async () => {
    const { admin } = context();
    const upload = await stock();
    const key = randomUUID();
    const [first, ...others] = await Promise.all(
      [1, 2, 3].map(() => send(admin, upload, FILE, { key })),
    );
    expect(others.map(({ body }) => body)).toEqual([first.body, first.body]);
    expect([first.body.warnings, await upload.stored()]).toEqual([[], ['A,1']]);
    expect((await send(admin, upload, `${FILE}C,1,1\n`, { key })).status).toBe(409);
    expect((await send(admin, upload, FILE, { key, allOrNothing: true })).status).toBe(409);
    expect((await send(admin, upload, FILE)).body.warnings).toEqual([
      expect.stringContaining('was loaded before'),
    ]);

    await admin.ok('PUT', `/uploads/${upload.id}`, { isActive: false });
    expect(await send(admin, upload, FILE)).toMatchObject({
      status: 409,
      body: { code: 'inactive' },
    });
    expect((await send(admin, upload, FILE, { key })).body).toEqual(first.body);
  });

  test('a batch is for its uploader and admins, and its contents stay out of the log', async () => {
    const { admin } = context();
    const upload = await stock();
    const [user, other] = await Promise.all([newUser(admin), newUser(admin)]);
    const content = 'Sku,Qty,Price,Confidential\nconfidential,1,1,\nB,confidential,1,\n';
    const earlier = files();
    const { body: batch } = await send(user, upload, content, { fileName: 'Bestände 在庫.CSV' });
    expect(batch).toMatchObject({ fileName: 'Bestände 在庫.CSV', uploadedBy: user.user.username });

    const path = `/uploads/batches/${batch.id}`;
    const paths = [path, `${path}/rows`, batch.fileUrl, batch.rejectedUrl];
    const reach = async (client: Client) => [
      (await client.list('/uploads/batches', { filter: { uploadId: upload.id } })).total,
      ...(await Promise.all(paths.map(async (each) => (await client.get(each)).status))),
    ];
    expect(await reach(user)).toEqual([1, 200, 200, 200, 200]);
    expect(await reach(admin)).toEqual([1, 200, 200, 200, 200]);
    expect(await reach(other)).toEqual([0, 404, 404, 404, 404]);
    expect(
      events().filter(({ type, data }) => type === 'FileDownloaded' && data.includes(batch.id)),
    ).toHaveLength(4);
    expect(JSON.stringify(events())).not.toMatch(/confidential/i);
    expect((await user.get(batch.fileUrl)).bytes.toString()).toBe(content);

    for (const name of files()) if (!earlier.includes(name)) rmSync(name);
    expect((await user.get(path)).body).toMatchObject({
      failed: 1,
      results: [],
      rejectedUrl: null,
    });
    for (const each of paths.slice(1))
      expect((await user.get(each)).body.code).toBe('file_expired');
  });

  test('a bad form is refused by field, and loads nothing', async () => {
    const { admin } = context();
    const upload = await stock();
    const path = `/uploads/${upload.id}/batches`;
    const twice = formOf(FILE);
    twice.append('file', new File([FILE], 'more.csv'));
    const wrongType = 'Please select an Excel file (.xlsx, .xls) or CSV file (.csv)';
    for (const [body, errors] of [
      [formOf(FILE, { fileName: 'data.txt' }), { file: wrongType }],
      [new FormData(), { file: wrongType }],
      [{ file: FILE }, { file: wrongType }],
      [twice, { file: 'file is given twice' }],
      [formOf(FILE, { dryrun: true }), { dryrun: expect.stringContaining('no field dryrun') }],
      [formOf(FILE, { dryRun: 'maybe' }), { dryRun: expect.any(String) }],
      [formOf(FILE, { dateOrder: 'YMD' }), { dateOrder: expect.any(String) }],
      [formOf(FILE, { encoding: 'morse' }), { encoding: expect.any(String) }],
    ]) {
      const answer = await admin.post(path, body);
      expect([answer.status, answer.body.errors]).toEqual([400, errors]);
    }
    expect((await admin.post(`${path}?dryRun=true`, formOf(FILE))).status).toBe(400);
    const cutOff = await fetch(`${admin.url}/api${path}`, {
      method: 'POST',
      headers: {
        authorization: `Bearer ${admin.token}`,
        'content-type': 'multipart/form-data; boundary=b',
      },
      body: `--b\r\nContent-Disposition: form-data; name="file"; filename="a.csv"\r\n\r\n${FILE}`,
    });
    expect(cutOff.status).toBe(400);
    expect(await upload.stored()).toEqual([]);
  });

  test('a file may have 10 MB and not a byte more', async () => {
    const { admin } = context();
    const upload = await stock();
    const padded = (size) => 'Sku,Qty,Price,Note\nA,1,1,'.padEnd(size, 'x');
    expect((await send(admin, upload, padded(TEN_MB))).body.status).toBe('completed');
    for (const size of [TEN_MB + 1, 3 * TEN_MB]) {
      const { status, body } = await send(admin, upload, padded(size));
      expect([status, body.message]).toEqual([413, 'File size cannot exceed 10MB']);
    }
  });

  test('a table that has changed since is a conflict', async () => {
    const { admin, sql } = context();
    const upload = await stock();
    await sql(`alter table ${upload.tableName} drop column price`);
    expect((await send(admin, upload, FILE)).body.code).toBe('unknown_column');
    await sql(`drop table ${upload.tableName}`);
    expect((await send(admin, upload, FILE)).body.code).toBe('unknown_table');
    expect((await admin.put(`/uploads/${upload.id}`, { isActive: false })).status).toBe(200);
  });
}
