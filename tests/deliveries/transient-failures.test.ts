import { chown, realpath, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import Database from 'better-sqlite3';
import mysql from 'mysql2/promise';
import pg from 'pg';
import { afterAll, beforeAll, type ExpectStatic, test } from 'vitest';
import type { Client } from '../harness/client.ts';
import { csvOf, deliveryWhen, newAutoMail, runNow } from '../harness/mail.ts';
import { MARCH, newReport, runToEnd } from '../harness/reports.ts';
import { type Server, startServer, temporaryFolder } from '../harness/server.ts';
import { until } from '../harness/wait.ts';
import { startMariaDb } from '../stack/mariadb.ts';
import { startMySql } from '../stack/mysql.ts';
import { type DatabaseServer, startPostgres } from '../stack/postgres.ts';
import { run } from '../stack/processes.ts';
import { requireProgram } from '../stack/programs.ts';
import { describeWith } from '../stack/skip.ts';
import { type Smtp, startSmtp } from '../stack/smtp.ts';
import { mariaDbAt, newName, postgresAt } from '../uploads/helpers.ts';

const BUSY = 'The database was busy with other work, and stopped the query';
const MAY_PASS = 'This may be temporary: the same query can succeed later.';

let smtp: Smtp;
let server: Server;
let admin: Client;

beforeAll(async () => {
  smtp = await startSmtp();
  server = await startServer({ env: { SMTP_URL: smtp.url } });
  admin = await server.admin();
});
afterAll(async () => {
  await server?.stop();
  await smtp?.stop();
});

async function addSource(url: string): Promise<string> {
  return (await admin.ok('POST', '/admin/data-sources', { name: newName(), url })).id;
}

interface Clash {
  dataSourceId: string;
  /** Gives one row: 7 in the column `n`. */
  query: string;
  /** Makes the running query fail. */
  provoke?(): Promise<unknown>;
  /** Lets the next one through. */
  relent(): unknown;
  words: string;
}

async function expectRetried(expect: ExpectStatic, clash: Clash): Promise<void> {
  const { dataSourceId, query } = clash;
  const report = await newAutoMail(admin, { dataSourceId, query, attachments: ['csv'] });
  const { id } = await admin.ok('POST', `/reports/auto-mail/${report.id}/run`, MARCH);
  await clash.provoke?.();
  const waiting = await deliveryWhen(admin, id, ['retrying', 'failed', 'sent']);
  await clash.relent();
  expect(waiting).toMatchObject({ status: 'retrying', error: BUSY });
  expect(waiting.errorDetail).toContain(clash.words);
  expect(server.output()).not.toContain(clash.words);

  expect(await deliveryWhen(admin, id)).toMatchObject({
    status: 'sent',
    error: null,
    errorDetail: null,
  });
  expect(smtp.messagesTo(report.mailTo[0]).map(csvOf)).toEqual([['n', '7']]);
}

(await describeWith('postgres')).concurrent('PostgreSQL', () => {
  let primary: DatabaseServer;
  let standby: DatabaseServer;
  const sessions: pg.Client[] = [];

  async function session(url: string, sql: string): Promise<pg.Client> {
    const client = new pg.Client(url);
    sessions.push(client);
    await client.connect();
    await client.query(sql);
    return client;
  }

  function untilWaiting(url: string, count: number): Promise<void> {
    const sql = `SELECT count(*) FROM pg_stat_activity
      WHERE datname = current_database() AND wait_event_type = 'Lock'`;
    return until(() => postgresAt(url)(sql), [[String(count)]]);
  }

  beforeAll(async () => {
    primary = await startPostgres();
    const sql = postgresAt(primary.url);
    await sql('CREATE TABLE sales AS SELECT 6 AS n');
    await sql('ALTER SYSTEM SET max_standby_streaming_delay = 0');
    const { uid, gid } = await stat((await sql('SHOW data_directory'))[0][0]);
    const folder = temporaryFolder();
    await chown(folder, uid, gid);
    const programs = dirname(await realpath(await requireProgram('postgres')));
    const args = ['-d', primary.url, '-D', join(folder, 'data'), '-R', '-c', 'fast', '--no-sync'];
    await run(join(programs, 'pg_basebackup'), args, { uid, gid, cwd: '/' });
    standby = await startPostgres({ folder });
  });
  afterAll(async () => {
    await Promise.all(sessions.map((client) => client.end()));
    await standby?.halt();
    await primary?.stop();
  });

  test("a mail is sent after a hot standby's conflict with recovery", async ({ expect }) => {
    const gate = await session(standby.url, 'SELECT pg_advisory_lock(1)');
    await expectRetried(expect, {
      dataSourceId: await addSource(standby.url),
      query: 'SELECT n FROM sales, pg_advisory_xact_lock_shared(1)',
      async provoke() {
        await untilWaiting(standby.url, 1);
        // The primary removes the version of the row that the query would read.
        for (const sql of ['UPDATE sales SET n = 7', 'VACUUM sales', 'SELECT pg_switch_wal()']) {
          await postgresAt(primary.url)(sql);
        }
      },
      relent: () => gate.query('SELECT pg_advisory_unlock(1)'),
      words: 'conflict with recovery',
    });
  });

  test('a mail is sent after a deadlock', async ({ expect }) => {
    const url = await primary.createDatabase();
    await postgresAt(url)(
      `CREATE TABLE a AS SELECT 7 AS n; CREATE TABLE gate AS SELECT; CREATE TABLE b AS SELECT`,
    );
    const gate = await session(url, 'BEGIN; LOCK gate');
    const writer = await session(url, "SET deadlock_timeout = '1h'; BEGIN; LOCK b");
    await expectRetried(expect, {
      dataSourceId: await addSource(url),
      query: 'SELECT n FROM a, gate, b',
      // The gate makes the report the last to wait, and so the one that is chosen to fail.
      async provoke() {
        await untilWaiting(url, 1);
        const locking = writer.query('LOCK a');
        await untilWaiting(url, 2);
        await Promise.all([gate.query('COMMIT'), locking]);
      },
      relent: () => writer.query('COMMIT'),
      words: 'deadlock detected',
    });
  });

  test('after a lock timeout a mail is sent, and a preview or a run says that it may pass', async ({
    expect,
  }) => {
    const url = await primary.createDatabase('impatient');
    await postgresAt(url)(
      'CREATE TABLE a AS SELECT 7 AS n; ALTER DATABASE impatient SET lock_timeout = 100',
    );
    const writer = await session(url, 'BEGIN; LOCK a');
    const asked = { dataSourceId: await addSource(url), query: 'SELECT n FROM a' };
    const words = 'canceling statement due to lock timeout';

    const previewed = await admin.post('/reports/preview', asked);
    expect(previewed.body).toMatchObject({
      code: 'query_failed',
      message: `${words}. ${MAY_PASS}`,
    });
    const execution = await runToEnd(admin, (await newReport(admin, asked.query, asked)).id);
    expect(execution).toMatchObject({ status: 'failed', errorDetail: `${words}. ${MAY_PASS}` });
    await expectRetried(expect, { ...asked, words, relent: () => writer.query('COMMIT') });
  });

  test("a fault of the query's own is final", async ({ expect }) => {
    const fields = { dataSourceId: await addSource(primary.url), query: 'SELECT 1 / 0' };
    const delivery = await runNow(admin, await newAutoMail(admin, fields));
    expect(delivery).toMatchObject({ status: 'failed', errorDetail: 'division by zero' });
  });
});

function innoDbSuite(start: () => Promise<DatabaseServer>): void {
  let database: DatabaseServer;
  const sessions: mysql.Connection[] = [];

  /** A new database with the table `sales`, and a session that has run `sql` in it. */
  async function writing(sql: string) {
    const url = await database.createDatabase();
    await mariaDbAt(url)(
      'CREATE TABLE sales (id int PRIMARY KEY, n int); INSERT INTO sales VALUES (1, 3), (2, 4)',
    );
    const writer = await mysql.createConnection({ uri: url, multipleStatements: true });
    sessions.push(writer);
    await writer.query(sql);
    return { writer, dataSourceId: await addSource(url) };
  }

  beforeAll(async () => {
    database = await start();
    await mariaDbAt(database.url)('SET GLOBAL lock_wait_timeout = 1');
  });
  afterAll(async () => {
    await Promise.all(sessions.map((connection) => connection.end()));
    await database?.stop();
  });

  test('a mail is sent after a lock wait timeout', async ({ expect }) => {
    const { writer, dataSourceId } = await writing('LOCK TABLES sales WRITE');
    await expectRetried(expect, {
      dataSourceId,
      query: 'SELECT sum(n) AS n FROM sales',
      relent: () => writer.query('UNLOCK TABLES'),
      words: 'Lock wait timeout exceeded',
    });
  });

  test('a mail is sent after a deadlock', async ({ expect }) => {
    // InnoDB rolls back the transaction that has done less.
    const { writer, dataSourceId } = await writing(`BEGIN; UPDATE sales SET n = 5 WHERE id = 2;
      INSERT INTO sales VALUES (3, 0), (4, 0), (5, 0), (6, 0), (7, 0)`);
    await expectRetried(expect, {
      dataSourceId,
      query: 'SELECT sum(n) AS n FROM sales LOCK IN SHARE MODE',
      async provoke() {
        const waits = "SHOW GLOBAL STATUS LIKE 'Innodb_row_lock_current_waits'";
        await until(async () => (await writer.query(waits))[0][0].Value, '1');
        await writer.query('UPDATE sales SET n = 2 WHERE id = 1');
      },
      relent: () => writer.query('COMMIT'),
      words: 'Deadlock found',
    });
  });
}

(await describeWith('mariadb')).concurrent('MariaDB', () => innoDbSuite(startMariaDb));
(await describeWith('mysql')).concurrent('MySQL', () => innoDbSuite(startMySql));

test.concurrent('a mail is sent after SQLite was locked', async ({ expect }) => {
  await admin.ok('POST', '/reports/preview', { query: 'SELECT 1' });
  const writer = new Database(join(server.dataDir, 'warehouse.sqlite'));
  writer.exec('PRAGMA locking_mode = EXCLUSIVE; CREATE TABLE sales AS SELECT 7 AS n');
  await expectRetried(expect, {
    dataSourceId: 'default',
    query: 'SELECT n FROM sales',
    relent: () => writer.close(),
    words: 'database is locked',
  });
});
