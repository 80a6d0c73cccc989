import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import pg from 'pg';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { packageOf } from '../../sheets/uploads.suite.ts';
import { type Client, newUser } from '../harness/client.ts';
import { type Server, startServer } from '../harness/server.ts';
import { emptyServices } from '../harness/services.ts';
import { newPostgresDatabase } from '../stack/shared.ts';
import { describeWith } from '../stack/skip.ts';
import { csvOf, postgresAt, send, type Sql, sqliteOf, stockIn } from './helpers.ts';

const MB = 1024 * 1024;
const FILE = csvOf('Sku,Qty,Price', 5000, (index) => `K${index},1,1`);
const LAST_KEY = 'K4999';

let server: Server;
let admin: Client;

beforeAll(async () => {
  server = await startServer();
  admin = await server.admin();
});
afterAll(() => server?.stop());

/** The upload workers of a server, live or orphaned. Each has its server's id as an argument. */
function workersOf(pid: number): number[] {
  const lines = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,args='], { encoding: 'utf8' }).split(
    '\n',
  );
  const mark = new RegExp(`batches/worker/main\\.[jt]s ${pid} `);
  return lines.filter((line) => mark.test(line)).map((line) => parseInt(line));
}

async function statuses(upload, client = admin): Promise<string[]> {
  const { batches } = await client.list('/uploads/batches', { filter: { uploadId: upload.id } });
  return batches.map(({ status }) => status);
}

/** A table whose load never gets past the file's last row. */
async function stuckInSqlite() {
  const sql = sqliteOf(server);
  const upload = await stockIn(admin, sql);
  const table = upload.tableName;
  await sql(`create trigger ${table}_stall after insert on ${table} when new.sku = '${LAST_KEY}'
    begin select sum(a.qty + b.qty + c.qty) from ${table} a, ${table} b, ${table} c; end`);
  function isWriting(): boolean {
    const database = new Database(join(server.dataDir, 'warehouse.sqlite'), { timeout: 0 });
    try {
      return !database.exec('begin immediate');
    } catch {
      return true;
    } finally {
      database.close();
    }
  }
  return { upload, reached: () => expect.poll(isWriting).toBe(true), release: async () => {} };
}

/** A table whose load waits at the file's last row, or in its COMMIT, until it is released. */
async function stuckInPostgres(
  client: Client,
  url: string,
  dataSourceId: string,
  when = 'immediate',
) {
  const sql = postgresAt(url);
  const upload = await stockIn(client, sql, { dataSourceId });
  await sql(`create or replace function stall() returns trigger language plpgsql
      as 'begin perform pg_advisory_xact_lock(1); return null; end';
    create constraint trigger stall after insert on ${upload.tableName}
      deferrable initially ${when} for each row when (new.sku = '${LAST_KEY}') execute function stall()`);
  if (when === 'deferred') {
    // A load checks every constraint at once, unless something defers them again.
    await sql(`create or replace function defer() returns trigger language plpgsql
        as 'begin set constraints all deferred; return null; end';
      create trigger defer before insert on ${upload.tableName} execute function defer()`);
  }
  const holder = new pg.Client(url);
  await holder.connect();
  await holder.query('select pg_advisory_lock(1)');
  onTestFinished(() => holder.end());
  const waiting = `from pg_stat_activity where wait_event = 'advisory' and datname = current_database()`;
  const inQuery = when === 'deferred' ? ` and query ilike '%commit%'` : '';
  return {
    upload,
    reached: () => expect.poll(() => sql(`select 1 ${waiting}${inQuery}`)).toHaveLength(1),
    release: () => holder.query('select pg_advisory_unlock(1)'),
    disconnect: () => sql(`select pg_terminate_backend(pid) ${waiting}`),
  };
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
  await expectNothingAfterKill(await stuckInSqlite());
});

test('a worker that dies before the commit has stored nothing, and the next upload works', async () => {
  const { upload, reached } = await stuckInSqlite();
  const sending = send(admin, upload, FILE);
  await reached();
  for (const pid of workersOf(server.pid())) process.kill(pid, 'SIGKILL');
  expect((await sending).body).toMatchObject({
    status: 'failed',
    error: 'Upload failed. Please check your file format and try again.',
  });
  expect((await send(admin, upload, 'Sku,Qty,Price\nA,1,1\n')).body.status).toBe('completed');
  expect(await upload.stored()).toEqual(['A,1']);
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

  test('a connection that is lost during COMMIT leaves the batch interrupted', async () => {
    const { upload, reached, disconnect } = await stuckInPostgres(admin, url, source, 'deferred');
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
    const { upload } = await stuckInSqlite();
    // It is a refusal if the time ran out before the load began, and a failed batch if after.
    const { body } = await send(admin, upload, FILE);
    expect(body.error ?? body.message).toContain('MAX_UPLOAD_SECONDS');
    expect([await upload.count(), workersOf(server.pid())]).toEqual([0, []]);
  });
});

(await describeWith('postgres', 'mongodb'))('on the services, with two servers', () => {
  let services: Awaited<ReturnType<typeof emptyServices>>;
  let servers: Server[] = [];
  let [first, second]: Client[] = [];
  let url: string;

  beforeAll(async () => {
    [services, url] = await Promise.all([emptyServices(), newPostgresDatabase()]);
    const env = { ...services.env, WAREHOUSE_URL: url };
    servers = [await startServer({ env })];
    servers.push(await startServer({ env, only: 'api' }));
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
    const { upload, reached, release } = await stuckInPostgres(first, url, 'default', 'deferred');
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
