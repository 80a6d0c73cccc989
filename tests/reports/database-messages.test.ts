import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { openWarehouse } from '../../warehouse/open.ts';
import type { WarehouseConfig } from '../../warehouse/port.ts';
import type { Client } from '../harness/client.ts';
import { newAutoMail, runNow } from '../harness/mail.ts';
import { type ServerProcess, spawnServer } from '../harness/process.ts';
import { newReport, runToEnd } from '../harness/reports.ts';
import { startMariaDb } from '../stack/mariadb.ts';
import type { DatabaseServer } from '../stack/postgres.ts';
import { newPostgresDatabase } from '../stack/shared.ts';
import { describeWith } from '../stack/skip.ts';
import {
  csvOf,
  mariaDbAt,
  newName,
  postgresAt,
  send,
  type Sql,
  sqliteOf,
} from '../uploads/helpers.ts';

const SHORTENED = '(shortened)';
const ROW_TOO_LARGE = 'A row is larger than the limit of 32 MB';

let server: ServerProcess;
let admin: Client;

beforeAll(async () => {
  server = await spawnServer({ env: { NODE_OPTIONS: '--max-old-space-size=512' } });
  admin = await server.admin();
});
afterAll(() => server?.stop());

async function addSource(url: string): Promise<string> {
  return (await admin.ok('POST', '/admin/data-sources', { name: newName(), url })).id;
}

function preview(dataSourceId: string, query: string) {
  return admin.post('/reports/preview', { dataSourceId, query });
}

/** How a query that fails is explained by a preview, a run and a mail. */
async function explanations(dataSourceId: string, query: string): Promise<string[]> {
  const previewed = await preview(dataSourceId, query);
  const run = await runToEnd(admin, (await newReport(admin, query, { dataSourceId })).id);
  const delivery = await runNow(admin, await newAutoMail(admin, { dataSourceId, query }));
  expect([previewed.status, run.status, delivery.status]).toEqual([400, 'failed', 'failed']);
  return [previewed.body.message, run.errorDetail, delivery.errorDetail];
}

function expectShortened(text: string, start: string, maxLength = 2000): void {
  expect(text.length).toBeLessThanOrEqual(maxLength);
  expect(text.slice(0, start.length)).toBe(start);
  expect(text).toContain(SHORTENED);
}

/** A new table `(id, note)`, and a configuration for it. */
async function notesIn(dataSourceId: string, sql: Sql) {
  const tableName = newName();
  await sql(`create table ${tableName} (id integer, note text)`);
  const columnMapping = { Id: 'id', Note: 'note' };
  return admin.ok('POST', '/uploads', {
    name: 'Notes',
    dataSourceId,
    tableName,
    columnMapping,
  });
}

const fileOf = (rows: number) => csvOf('Id,Note', rows, (index) => `${index},a`);

/** Replaces a row whose note is larger than any row that may be read. */
async function expectShortSample(config: WarehouseConfig, sql: Sql, type: string, huge: string) {
  const table = newName();
  await sql(`create table ${table} (note ${type}); insert into ${table} values (${huge})`);
  const warehouse = await openWarehouse(config);
  const rows = [{ row: 2, cells: ['a'] }];
  const result = await warehouse.load({
    table,
    columns: ['note'],
    rows,
    mode: 'replace',
    keyColumns: [],
  });
  expect(result.deletedSample).toEqual([[`${'x'.repeat(500)} ... ${SHORTENED}`]]);
}

(await describeWith('postgres'))('PostgreSQL', () => {
  const xs = (thousands: number) => `repeat(repeat('x', 1000), ${thousands})`;
  let url: string;
  let source: string;
  let sql: Sql;

  beforeAll(async () => {
    url = await newPostgresDatabase();
    sql = postgresAt(url);
    // The server would write each of these errors to its log.
    await sql(`ALTER DATABASE ${new URL(url).pathname.slice(1)} SET log_min_messages = panic`);
    source = await addSource(url);
  });

  async function define(returns: string, body: string): Promise<string> {
    const name = newName();
    await sql(
      `CREATE FUNCTION ${name}() RETURNS ${returns} LANGUAGE plpgsql AS $$ BEGIN ${body} END $$`,
    );
    return `${name}()`;
  }

  test('an error that is longer than any string can be is answered in short', async () => {
    const { status, body } = await preview(source, `SELECT ${xs(550_000)}::int`);
    expect(status).toBe(400);
    expectShortened(body.message, 'invalid input syntax for type integer: "xxx');
  });

  test.each([
    ['planning', `SELECT ${xs(5000)}::int`],
    ['the rows', `SELECT repeat('x', n)::int FROM generate_series(5000000, 5000000) n`],
  ])('an error in %s is shortened wherever it is shown', async (_, query) => {
    for (const text of await explanations(source, query)) expectShortened(text, 'invalid input');
  });

  test('a long hint and message both keep their ends, and an error its place', async () => {
    const call = await define(
      'int',
      `RAISE 'a%z', ${xs(99)} USING HINT = 'b' || ${xs(99)} || 'y';`,
    );
    const raised = await preview(source, `SELECT ${call}`);
    expect(raised.body.message).toMatch(/^ax+ [^x]+ x+z\. bx+ [^x]+ x+y$/);
    const literal = await preview(source, `SELECT 1, '${'x'.repeat(90_000)}'::int`);
    expect(literal.body.details).toEqual({ position: 10 });
  });

  test('a huge notice, and a flood of them, leave the result whole', async () => {
    const call = await define(
      'int',
      `RAISE INFO '%', ${xs(40_000)};
      FOR n IN 1..20000 LOOP RAISE INFO 'step %', n; END LOOP; RETURN 7;`,
    );
    expect((await preview(source, `SELECT ${call}`)).body.rows).toEqual([['7']]);
  });

  test("a trigger's long errors are shortened, and the other rows are stored", async () => {
    const upload = await notesIn(source, sql);
    const call = await define(
      'trigger',
      `RAISE INFO '%', ${xs(10)};
      IF NEW.id = 0 THEN RETURN NEW; END IF;
      RAISE 'No: %', ${xs(10)} USING DETAIL = ${xs(10)}, CONSTRAINT = ${xs(10)};`,
    );
    await sql(
      `CREATE TRIGGER refuse BEFORE INSERT ON ${upload.tableName} FOR EACH ROW EXECUTE FUNCTION ${call}`,
    );
    const { body } = await send(admin, upload, fileOf(2101));
    expect(body).toMatchObject({ inserted: 1, failed: 2100 });
    expectShortened(body.results[1].error, 'No: xxx', 500);
  });

  test('a long error that ends a load is shortened', async () => {
    const upload = await notesIn(source, sql);
    const call = await define(
      'trigger',
      `RAISE insufficient_privilege USING MESSAGE = ${xs(5000)};`,
    );
    await sql(
      `CREATE TRIGGER refuse BEFORE INSERT ON ${upload.tableName} EXECUTE FUNCTION ${call}`,
    );
    expectShortened((await send(admin, upload, fileOf(1), { dryRun: true })).body.message, 'xxx');
    expectShortened((await send(admin, upload, fileOf(1))).body.error, 'xxx');
  });

  test('a replace reads only the start of a huge value that it deletes', () =>
    expectShortSample({ url }, sql, 'text', xs(34_000)));

  test('a preview names its own limit, which no setting raises', async () => {
    const sql = "SELECT repeat('x', 1000000) FROM generate_series(1, 20)";
    expect((await preview(source, sql)).body.message).toContain('16 MB (for a preview)');
  });

  test('an error without a hint is explained by its detail', async () => {
    const sql = "SELECT ('{oops' || n)::json FROM generate_series(1, 2) n";
    expect((await preview(source, sql)).body.message).toContain('Token "oops1" is invalid');
  });

  test('a page counts control characters as JSON writes them', async () => {
    const { status, body } = await preview(source, 'SELECT repeat(chr(1), 3000000)');
    expect([status, body.message]).toEqual([413, expect.stringContaining('limit of 16 MB')]);
  });
});

(await describeWith('mariadb'))('MariaDB', () => {
  const xs = (thousands: number) => `repeat(repeat('x', 1000), ${thousands})`;
  let database: DatabaseServer;
  let url: string;
  let source: string;
  let sql: Sql;

  beforeAll(async () => {
    database = await startMariaDb();
    url = await database.createDatabase();
    sql = mariaDbAt(url);
    await sql('SET GLOBAL max_allowed_packet = 1073741824');
    source = await addSource(url);
  });
  afterAll(() => database?.stop());

  test('a row that is longer than any string can be is refused', async () => {
    expect((await preview(source, `SELECT ${xs(550_000)}`)).body.message).toBe(ROW_TOO_LARGE);
  });

  test('a row past the limit is no outage, and so is not tried again', async () => {
    const query = `SELECT 'a' UNION ALL SELECT ${xs(34_000)}`;
    expect(await explanations(source, query)).toEqual(Array(3).fill(ROW_TOO_LARGE));
  });

  test('a list of tables past the limit is refused', async () => {
    const many = await database.createDatabase();
    const run = mariaDbAt(many);
    // Each table's labels take 60 KB to describe.
    const labels = Array.from({ length: 240 }, (_, index) => `'${String(index).padEnd(250, 'x')}'`);
    await run(`CREATE TABLE model (a enum(${labels.join()})) ENGINE = MEMORY`);
    await run(
      Array.from({ length: 600 }, (_, index) => `CREATE TABLE t${index} LIKE model`).join(';'),
    );
    const { status, body } = await admin.get(`/admin/data-sources/${await addSource(many)}/schema`);
    expect([status, body.message]).toEqual([413, expect.stringContaining('limit of 32 MB')]);
  });

  test('a value that is all tabs is stored and exported', async () => {
    const query = "SELECT repeat('\\t', 20000000) AS tabs";
    const run = await runToEnd(admin, (await newReport(admin, query, { dataSourceId: source })).id);
    expect(run).toMatchObject({ status: 'completed', rowCount: 1 });
    expect((await admin.get(run.excelUrl)).status).toBe(200);
  });

  test('a replace reads only the start of a huge value that it deletes', () =>
    expectShortSample({ url }, sql, 'longtext', xs(34_000)));
});

describe('SQLite', () => {
  const xs = (thousands: number) => `printf('%.*c', ${thousands * 1000}, 'x')`;

  test('a long error is shortened wherever it is shown', async () => {
    const query = `SELECT json_extract('{}', ${xs(5000)})`;
    for (const text of await explanations('default', query)) expectShortened(text, 'bad JSON path');
  });

  test('a long name that is repeated for every column is refused', async () => {
    const query = `SELECT ${Array(2000).fill('*').join()} FROM (SELECT 1 AS ${'x'.repeat(1000)})`;
    expect((await preview('default', query)).body.message).toBe(
      'The names of the columns are together larger than the limit of 1 MB',
    );
  });

  test('a row is measured in bytes', async () => {
    const query = `SELECT replace(${xs(12_000)}, 'x', '€')`;
    expect((await preview('default', query)).body.message).toBe(ROW_TOO_LARGE);
  });

  test("a trigger's long errors are shortened, and none is kept whole", async () => {
    const sql = sqliteOf(server);
    const upload = await notesIn('default', sql);
    await sql(`CREATE TRIGGER refuse BEFORE INSERT ON ${upload.tableName} WHEN NEW.id > 0
      BEGIN SELECT RAISE(ABORT, 'No: ' || ${xs(2000)}); END`);
    // Together they are larger than the memory of an upload's process.
    const { body } = await send(admin, upload, fileOf(601));
    expect(body).toMatchObject({ inserted: 1, failed: 600 });
    expectShortened(body.results[1].error, 'No: xxx', 500);
  });

  test('a replace reads only the start of a huge value that it deletes', () =>
    expectShortSample(
      { sqliteFile: join(server.dataDir, 'warehouse.sqlite') },
      sqliteOf(server),
      'text',
      xs(34_000),
    ));
});

test("none of the databases' words reached the log", () => {
  expect(server.output()).not.toContain('x'.repeat(50));
});
