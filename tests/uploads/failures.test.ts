import { randomUUID } from 'node:crypto';
import { renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { packageOf } from '../../sheets/uploads.suite.ts';
import { type Client, newUser } from '../harness/client.ts';
import { ENTRY, type ServerProcess, spawnServer } from '../harness/process.ts';
import { temporaryFolder } from '../harness/server.ts';
import { emptyServices } from '../harness/services.ts';
import { newPostgresDatabase } from '../stack/shared.ts';
import { describeWith } from '../stack/skip.ts';
import { csvOf, formOf, postgresAt, send, type Sql, sqliteOf, stockIn } from './helpers.ts';
import { FILE, stuckInPostgres, stuckInSqlite } from './stalls.ts';
import { losingWorker, signalWorkers, workersOf } from './workers.ts';

const MB = 1024 * 1024;

let server: ServerProcess;
let admin: Client;

beforeAll(async () => {
  server = await spawnServer();
  admin = await server.admin();
});
afterAll(() => server?.stop());

async function statuses(upload, client = admin): Promise<string[]> {
  const { batches } = await client.list('/uploads/batches', { filter: { uploadId: upload.id } });
  return batches.map(({ status }) => status);
}

async function expectNothingAfterKill({ upload, reached, release }): Promise<void> {
  const key = randomUUID();
  const sending = send(admin, upload, FILE, { key }).catch(() => 'cut off');
  await reached();
  await expect.poll(() => statuses(upload)).toEqual(['running']);
  const pid = server.pid();
  expect(workersOf(pid)).not.toEqual([]);
  await server.halt();
  await release();
  expect(await sending).toBe('cut off');
  await expect.poll(() => workersOf(pid)).toEqual([]);

  await server.resume();
  await expect.poll(() => statuses(upload)).toEqual(['interrupted']);
  expect((await send(admin, upload, FILE, { key })).body).toMatchObject({
    status: 'interrupted',
    successful: 0,
  });
  expect(await upload.count()).toBe(0);
}

test('kill -9 during a load into SQLite stores nothing, and the batch is interrupted', async () => {
  await expectNothingAfterKill(await stuckInSqlite(admin, server));
});

describe('a worker that is lost', () => {
  const ONE_ROW = 'Sku,Qty,Price\nA,1,1\n';
  const LOST = {
    code: 'unavailable',
    message: expect.stringMatching(/process .* stopped or could not be started/),
  };

  test.each([
    ['a load', true, ({ id }) => send(admin, { id }, FILE)],
    ['a dry run', true, ({ id }) => send(admin, { id }, FILE, { dryRun: true })],
    ['a proposal', false, () => admin.post('/uploads/proposal', formOf(FILE))],
    ['a template', false, ({ id }) => admin.get(`/uploads/${id}/template`)],
  ])('at the start of %s gives 503 and no batch', async (_, isUpload, request) => {
    const upload = await stockIn(admin, sqliteOf(server));
    const { status, body } = await losingWorker(server, () => request(upload));
    expect([status, body]).toMatchObject([503, LOST]);
    expect(body.message.startsWith('Nothing was stored')).toBe(isUpload);
    expect(await statuses(upload)).toEqual([]);
  });

  test('while a dry run tries the rows gives 503, and the table is as it was', async () => {
    const { upload, reached } = await stuckInSqlite(admin, server);
    const sending = send(admin, upload, FILE, { dryRun: true });
    await reached();
    signalWorkers(server, 'SIGKILL');
    const { status, body } = await sending;
    expect([status, body]).toMatchObject([503, LOST]);
    expect(body.message).toMatch(/^Nothing was stored/);
    expect([await upload.count(), await statuses(upload)]).toEqual([0, []]);
  });

  test('before the commit gives 503 and a failed batch, and the next upload works', async () => {
    const { upload, reached } = await stuckInSqlite(admin, server);
    const key = randomUUID();
    const sending = send(admin, upload, FILE, { key });
    await reached();
    signalWorkers(server, 'SIGKILL');
    const { status, body } = await sending;
    const failed = { status: 'failed', error: LOST.message };
    expect([status, body]).toMatchObject([503, { ...LOST, ...failed }]);
    expect(body.message).toMatch(/^Nothing was stored/);
    expect((await admin.get(`/uploads/batches/${body.details.batchId}`)).body).toMatchObject(
      failed,
    );
    expect(await send(admin, upload, FILE, { key })).toMatchObject({ status: 503, body });
    expect((await send(admin, upload, ONE_ROW)).body.status).toBe('completed');
    expect(await upload.stored()).toEqual(['A,1']);
  });

  test('since it cannot be started gives 503, until it can', async () => {
    // The server runs on a Node that is then moved away, as by an upgrade.
    const node = join(temporaryFolder(), 'node');
    symlinkSync(process.execPath, node);
    const preload = `data:text/javascript,process.execPath=${JSON.stringify(node)}`;
    const own = await spawnServer({ command: [process.execPath, '--import', preload, ...ENTRY] });
    onTestFinished(() => own.stop());
    const client = await own.admin();
    const upload = await stockIn(client, sqliteOf(own));
    renameSync(node, `${node}.old`);
    const { status, body } = await client.post('/uploads/proposal', formOf(ONE_ROW));
    expect([status, body]).toMatchObject([503, LOST]);
    renameSync(`${node}.old`, node);
    expect((await send(client, upload, ONE_ROW)).body.status).toBe('completed');
  });
});

(await describeWith('postgres'))('on PostgreSQL', () => {
  let url: string;
  let source: string;
  beforeAll(async () => {
    url = await newPostgresDatabase();
    source = (await admin.ok('POST', '/admin/data-sources', { name: 'PostgreSQL', url })).id;
  });

  test('kill -9 during a load stores nothing, and the batch is interrupted', async () => {
    await expectNothingAfterKill(await stuckInPostgres(admin, url, source));
  });

  test('a worker that is killed during COMMIT gives 503 and an interrupted batch', async () => {
    const { upload, reached, disconnect } = await stuckInPostgres(admin, url, source, 'commit');
    const sending = send(admin, upload, FILE);
    await reached();
    signalWorkers(server, 'SIGKILL');
    const { status, body } = await sending;
    await disconnect();
    expect([status, body.message]).toEqual([503, expect.stringContaining('look at the table')]);
    expect(await statuses(upload)).toEqual(['interrupted']);
  });

  test('a worker that gets SIGTERM finishes its load', async () => {
    const { upload, reached, release } = await stuckInPostgres(admin, url, source);
    const sending = send(admin, upload, FILE);
    await reached();
    signalWorkers(server, 'SIGTERM');
    await release();
    expect((await sending).body).toMatchObject({ status: 'completed', inserted: 5000 });
  });

  test('a connection that is lost during COMMIT leaves the batch interrupted', async () => {
    const { upload, reached, disconnect } = await stuckInPostgres(admin, url, source, 'commit');
    const sending = send(admin, upload, FILE);
    await reached();
    await disconnect();
    expect((await sending).body).toMatchObject({ status: 'interrupted', successful: 0 });
  });
});

describe('limits', () => {
  let sql: Sql;
  beforeAll(async () => {
    await server.halt();
    await server.resume({
      MAX_UNPACKED_BYTES: String(MB),
      MAX_UPLOAD_COLUMNS: '20',
      MAX_UPLOAD_MEMORY_BYTES: String(250 * MB),
      MAX_CONCURRENT_UPLOADS: '1',
    });
    sql = sqliteOf(server);
  });

  test.each([
    ['unpacked size', () => packageOf(' '.repeat(20 * MB)), /unpack/i],
    ['columns', () => `Sku,Qty,Price${',x'.repeat(30)}\nA,1,1${',x'.repeat(30)}`, /20 columns/],
    ['memory', () => csvOf('Sku,Qty,Price', 999_999, () => 'K,x,y'), /250 MB of memory/],
  ])('a file past the limit on %s is refused', async (_, content, words) => {
    const upload = await stockIn(admin, sql);
    const { status, body } = await send(admin, upload, await content());
    expect([status, body.message]).toEqual([413, expect.stringMatching(words)]);
    expect(await statuses(upload)).toEqual([]);
  });

  test('uploads queue for a worker, and a pathological pattern holds none up', async () => {
    const validationRules = [{ column: 'sku', type: 'custom', value: { pattern: '^(a+)+$' } }];
    const upload = await stockIn(admin, sql, { validationRules }, 'text');
    const file = `Sku,Qty,Price\n${'a'.repeat(5000)}!,1,1\naa,1,1\n`;
    const answers = await Promise.all([1, 2, 3].map(() => send(admin, upload, file)));
    expect(answers.map(({ body }) => [body.successful, body.failed])).toEqual(
      Array(3).fill([1, 1]),
    );
    expect(workersOf(server.pid())).toHaveLength(1);
  });

  test('a load past its deadline is stopped', async () => {
    await server.halt();
    await server.resume({ MAX_UPLOAD_SECONDS: '1' });
    const { upload } = await stuckInSqlite(admin, server);
    // It is a refusal if the time ran out before the load began, and a failed batch if after.
    const { body } = await send(admin, upload, FILE);
    expect(body.error ?? body.message).toContain('MAX_UPLOAD_SECONDS');
    expect([await upload.count(), workersOf(server.pid())]).toEqual([0, []]);
  });
});

(await describeWith('postgres', 'mongodb'))('on the services, with two servers', () => {
  let services: Awaited<ReturnType<typeof emptyServices>>;
  let servers: ServerProcess[] = [];
  let [first, second]: Client[] = [];
  let url: string;

  beforeAll(async () => {
    [services, url] = await Promise.all([emptyServices(), newPostgresDatabase()]);
    const env = { ...services.env, WAREHOUSE_URL: url };
    servers = [await spawnServer({ env })];
    servers.push(await spawnServer({ env, only: 'api' }));
    [first, second] = await Promise.all(servers.map((each) => each.admin()));
  });
  afterAll(async () => {
    await Promise.all(servers.map((each) => each.stop()));
    await services?.stop();
  });

  test('a repeat that reaches both at once is loaded once', async () => {
    const upload = await stockIn(first, postgresAt(url), {}, 'text');
    const key = randomUUID();
    const [one, other] = await Promise.all(
      [first, second].map((each) => send(each, upload, FILE, { key })),
    );
    expect(one.body).toMatchObject({ status: 'completed', inserted: 5000 });
    expect(other.body).toEqual(one.body);
    expect(await upload.count()).toBe(5000);
  });

  test('an outcome that the log was away for is answered, and recorded later', async () => {
    const { upload, reached, release } = await stuckInPostgres(first, url, 'default', 'commit');
    const sending = send(first, upload, FILE);
    await reached();
    await services.eventStore.halt();
    await release();
    expect((await sending).body).toMatchObject({ status: 'completed', inserted: 5000 });
    await services.eventStore.resume();
    await expect.poll(() => statuses(upload, second)).toEqual(['completed']);
  });

  test('when one dies with the projections, the other ends its batch and hides what is restricted', async () => {
    const { upload, reached } = await stuckInPostgres(first, url, 'default');
    const user = await newUser(second);
    const listed = () => user.list('/uploads', { filter: { id: upload.id } });
    void send(first, upload, FILE).catch(() => {});
    await reached();
    await expect.poll(() => statuses(upload, second)).toEqual(['running']);
    const [{ id }] = (await second.list('/uploads/batches')).batches;
    await servers[0].halt();

    expect((await listed()).total).toBe(1);
    const edit = await second.put(`/uploads/${upload.id}`, { restricted: true });
    expect(edit.headers.get('x-projections-lagging')).toBe('true');
    expect(await listed()).toEqual({ uploads: [], total: 0 });
    await expect
      .poll(async () => (await second.get(`/uploads/batches/${id}`)).body.status)
      .toBe('interrupted');
  });
});
