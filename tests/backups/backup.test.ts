import { createHash, randomUUID } from 'node:crypto';
import {
  createReadStream,
  existsSync,
  readdirSync,
  readFileSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { openSqliteStateStore } from '../../adapters/state-store/sqlite.ts';
import { inspectArchive, isKeyOf } from '../../core/backups/inspect.ts';
import { UPKEEP_LEASE } from '../../core/backups/upkeep.ts';
import { deriveKeys } from '../../core/keys.ts';
import { newNamesUpload, uploadNames } from '../harness/activity.ts';
import { edited, entriesOf, linesOf, newPath } from '../harness/archives.ts';
import { type Client, clientFor } from '../harness/client.ts';
import { almanac } from '../harness/process.ts';
import { csvRows, newReport, runToEnd } from '../harness/reports.ts';
import { SECRET_KEY, type Server, startServer } from '../harness/server.ts';
import { until } from '../harness/wait.ts';
import { freePort } from '../stack/ports.ts';

const EVENTS = 'events/000001.jsonl';
const OTHER_KEY = 'another-key-of-at-least-32-characters';

let server: Server;
let admin: Client;
let archive: string;
let earlier: any;
let report: any;
let source: any;

beforeAll(async () => {
  server = await startServer();
  admin = await server.admin();
  await uploadNames(admin, (await newNamesUpload(admin, 'people')).id, ['Ada', 'Bo']);
  report = await newReport(admin, 'SELECT name FROM people ORDER BY name');
  await runToEnd(admin, report.id);
  const url = `postgres://reader:hunter22@127.0.0.1:${await freePort()}/sales`;
  const key = { 'idempotency-key': randomUUID() };
  // Neither the repeat nor the refused edit may leave its URL in the vault.
  for (const _twice of [1, 2])
    source = (await admin.post('/admin/data-sources', { name: 'Sales', url }, key)).body;
  await admin.put(`/admin/data-sources/${source.id}`, { url: `${url}2`, version: 0 });
  await server.anonymous.post('/auth/forgot-password', { email: admin.user.email });
  await until(async () => (await admin.list('/admin/outbox')).total, 1);
  earlier = await admin.ok('POST', '/admin/backup');
  archive = newPath();
  const made = await almanac(['backup', archive], server.env);
  if (made.code !== 0) throw new Error(made.output);
});
afterAll(() => server?.stop());

describe('a backup', () => {
  test('holds events, vault, files and warehouse, and nothing that signs anyone in', async () => {
    const entries = await entriesOf(archive);
    const kinds = [...entries.keys()].map((name) =>
      name.replace(/[^/]*\.(rows|original|results)$/, ''),
    );
    expect([...new Set(kinds)].sort()).toEqual([
      'checksum.json',
      'events/000001.jsonl',
      'files/results/executions/',
      'files/uploads/',
      'manifest.json',
      'vault/000001.jsonl',
      'warehouse.sqlite',
    ]);
    const everything = Buffer.concat([...entries.values()]).toString('latin1');
    for (const secret of ['hunter22', SECRET_KEY, admin.token, 'reset-password?token'])
      expect(everything).not.toContain(secret);
    expect(statSync(archive).mode & 0o777).toBe(0o600);
    expect(readdirSync(dirname(archive))).toEqual(['backup.tar.gz']);
  });

  test('is listed, downloaded and deleted, and a repeated request makes one', async () => {
    const key = { 'idempotency-key': randomUUID() };
    const [first, again] = await Promise.all(
      [1, 2].map(() => admin.post('/admin/backup', undefined, key)),
    );
    expect([first.status, again.status]).toEqual([201, 201]);
    expect(again.body).toEqual(first.body);
    expect((await admin.list('/admin/backups')).backups).toMatchObject([
      { id: first.body.id, createdBy: 'admin', includesWarehouse: true },
      { createdBy: 'system', downloadUrl: null, bytes: statSync(archive).size },
      earlier,
    ]);
    const { bytes } = await admin.get(first.body.downloadUrl);
    expect(createHash('sha256').update(bytes).digest('hex')).toBe(first.body.sha256);

    await admin.ok('DELETE', `/admin/backups/${first.body.id}`);
    expect((await admin.get(first.body.downloadUrl)).status).toBe(404);
    expect(readdirSync(join(server.dataDir, 'files/backups'))).toEqual([`${earlier.id}.tar.gz`]);
  });

  test('overwrites nothing', async () => {
    const file = newPath('notes.txt');
    writeFileSync(file, 'mine');
    const refused = await almanac(['backup', file], server.env);
    expect(refused).toMatchObject({ code: 1, output: expect.stringContaining('already exists') });
    expect(readFileSync(file, 'utf8')).toBe('mine');
  });

  test('in another process makes Cleanup wait', async () => {
    const state = openSqliteStateStore(join(server.dataDir, 'state.sqlite'));
    onTestFinished(() => state.close());
    expect(await state.acquireLease(UPKEEP_LEASE, 'a-backup', 60_000)).toBe(true);
    let isDone = false;
    const cleanup = admin.post('/admin/cleanup-logs').finally(() => (isDone = true));
    // A whole run takes longer than a Cleanup that does not wait.
    await runToEnd(admin, report.id);
    expect(isDone).toBe(false);
    await state.releaseLease(UPKEEP_LEASE, 'a-backup');
    expect((await cleanup).status).toBe(200);
  });
});

describe('a restore refuses, and writes nothing', () => {
  function withBytes(change: (bytes: Buffer) => Buffer): string {
    const copy = newPath();
    writeFileSync(copy, change(readFileSync(archive)));
    return copy;
  }
  function flipped(bytes: Buffer): Buffer {
    bytes[bytes.length >> 1] ^= 1;
    return bytes;
  }
  const replacing =
    (name: string, from: string, to: string, mendChecksum = true) =>
    () =>
      edited(archive, name, (text) => text.replace(from, to), { mendChecksum });

  test.each([
    ['a flipped bit', () => withBytes(flipped), SECRET_KEY, /damaged/],
    ['a wrong key', () => archive, OTHER_KEY, /SECRET_KEY is not the key/],
    ['no key', () => archive, undefined, /needs the key.*--new-key/],
  ])('%s', async (_name, file, key, message) => {
    const DATA_DIR = newPath('data');
    const { code, output } = await almanac(['restore', file()], { SECRET_KEY: key, DATA_DIR });
    expect(output).toMatch(message);
    expect(code).toBe(1);
    expect(existsSync(DATA_DIR)).toBe(false);
  });

  // The same check as above stops these, so it is called without a process for each.
  test.each([
    ['a cut-off archive', () => withBytes((bytes) => bytes.subarray(0, -4)), /damaged/],
    ['an empty file', () => withBytes(() => Buffer.alloc(0)), /no Almanac backup/],
    ['an edited entry', replacing(EVENTS, 'people', 'humans', false), /checksum does not match/],
    ['a swapped password', replacing('vault/000001.jsonl', 'argon2id', 'argon2ii'), /signature/],
    [
      'a newer format',
      replacing('manifest.json', '"format":1', '"format":2'),
      /format 2, from a newer/,
    ],
    ['a newer event', replacing(EVENTS, 'UserSignedIn', 'UserFlew'), /UserFlew.*unknown/],
    ['a gap in a stream', replacing(EVENTS, '"revision":1', '"revision":2'), /lacked event 1 of/],
  ])('%s', async (_name, file, message) => {
    const inspection = inspectArchive(createReadStream(await file()));
    await expect(
      inspection.then((found) => isKeyOf(deriveKeys(SECRET_KEY), found)),
    ).rejects.toThrow(message);
  });

  test('stores that are in use', async () => {
    const { code, output } = await almanac(['restore', archive], server.env);
    expect(output).toMatch(/event log.* not empty/);
    expect(code).toBe(1);
    expect((await admin.get(`/reports/instant/${report.id}`)).status).toBe(200);
  });

  test('a warehouse that holds tables', async () => {
    const warehouse = newPath('warehouse.sqlite');
    writeFileSync(warehouse, (await entriesOf(archive)).get('warehouse.sqlite')!);
    const { output } = await almanac(['restore', archive], {
      SECRET_KEY,
      DATA_DIR: dirname(warehouse),
    });
    expect(output).toMatch(/warehouse .* is not empty/);
    expect(readdirSync(dirname(warehouse))).toEqual(['warehouse.sqlite']);
  });
});

test('a restore that fails half-way leaves stores that neither start nor take another', async () => {
  const unstorable = await edited(
    archive,
    EVENTS,
    (text) => text.replaceAll('"stream":"access"', '"stream":"$access"'),
    { mendChecksum: true },
  );
  const env = { SECRET_KEY: OTHER_KEY, DATA_DIR: newPath('data'), PORT: '0' };
  expect((await almanac(['restore', unstorable, '--new-key'], env)).code).toBe(1);
  for (const args of [['start'], ['restore', archive, '--new-key']]) {
    expect(await almanac(args, env)).toMatchObject({
      code: 1,
      output: expect.stringContaining('unfinished restore'),
    });
  }
});

test('--new-key keeps passwords and data, and drops what the lost key protected', async () => {
  const env = { SECRET_KEY: undefined, DATA_DIR: newPath('data') };
  const { code, output } = await almanac(['restore', archive, '--new-key'], env);
  expect(output).toMatch(/cannot be verified[^]*data source[^]*Keep a copy of/);
  expect(code).toBe(0);
  const restored = await startServer({ env });
  onTestFinished(() => restored.stop());
  expect((await clientFor(restored.url, admin.token).get('/auth/verify')).status).toBe(401);
  const again = await restored.admin();

  const { downloadUrl } = await runToEnd(again, report.id);
  expect(csvRows((await again.get(downloadUrl)).bytes)).toEqual([['name'], ['Ada'], ['Bo']]);
  expect(await again.ok('GET', `/admin/data-sources/${source.id}`)).toMatchObject({ url: null });
  expect((await again.list('/admin/backups')).backups).toEqual([{ ...earlier, downloadUrl: null }]);
  expect((await again.get(earlier.downloadUrl)).body.code).toBe('file_expired');

  const next = newPath();
  writeFileSync(
    next,
    (await again.get((await again.ok('POST', '/admin/backup')).downloadUrl)).bytes,
  );
  const kinds = async (file: string) =>
    linesOf(await entriesOf(file), 'vault/')
      .map((line) => JSON.parse(line).value.kind)
      .sort();
  expect([await kinds(archive), await kinds(next)]).toEqual([['password', 'secret'], ['password']]);
});
