import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import type { Client } from '../harness/client.ts';
import { type Server, startServer } from '../harness/server.ts';
import { newMariaDbDatabase, newPostgresDatabase } from '../stack/shared.ts';
import { describeWith } from '../stack/skip.ts';
import { batchSuite } from './batches.suite.ts';
import { caseSuite } from './cases.suite.ts';
import { configurationSuite } from './configurations.suite.ts';
import { confirmSuite } from './confirm.suite.ts';
import { mariaDbAt, postgresAt, send, type Sql, sqliteOf } from './helpers.ts';
import { loadingSuite } from './loading.suite.ts';
import { sampleSuite } from './samples.suite.ts';

let server: Server;
let admin: Client;

beforeAll(async () => {
  server = await startServer();
  admin = await server.admin();
});
afterAll(() => server?.stop());

const embedded = () => ({ server, admin, sql: sqliteOf(server), dataSourceId: 'default' });

describe('configurations', () => configurationSuite(embedded));
describe('batches', () => batchSuite(embedded));
describe('on SQLite', () => {
  caseSuite(embedded, 'sqlite');
  loadingSuite(embedded);
  confirmSuite(embedded);
  sampleSuite(embedded);
});

(await describeWith('postgres'))('on PostgreSQL', () => {
  let source: { sql: Sql; dataSourceId: string };
  beforeAll(async () => {
    const url = await newPostgresDatabase();
    const { id } = await admin.ok('POST', '/admin/data-sources', { name: 'PostgreSQL', url });
    source = { sql: postgresAt(url), dataSourceId: id };
  });
  caseSuite(() => ({ admin, ...source }), 'postgres');
  loadingSuite(() => ({ admin, ...source }));
  confirmSuite(() => ({ admin, ...source }));
  sampleSuite(() => ({ admin, ...source }));

  test('money is read as a number, and rules see a time as it is written', async () => {
    const { sql, dataSourceId } = source;
    await sql('create table fares (leaves time, fare money)');
    const upload = await admin.ok('POST', '/uploads', {
      name: 'Fares',
      tableName: 'fares',
      dataSourceId,
      columnMapping: { Leaves: 'leaves', Fare: 'fare' },
      validationRules: [{ column: 'leaves', type: 'custom', value: { pattern: '\\d+:\\d\\d' } }],
    });
    const { body } = await send(
      admin,
      upload,
      'Leaves;Fare\n9:05;12,50\n9:35;0,99 €\n9:50;1,239\n',
    );
    expect(body.failures).toMatchObject([
      { row: 4, error: expect.stringContaining('more than 2 decimals') },
    ]);
    expect(body.warnings).toContain(
      'Only the number of "0,99 €" is stored, and the database shows fare in $.',
    );
    expect(await sql('select * from fares')).toEqual([
      ['09:05:00', '$12.50'],
      ['09:35:00', '$0.99'],
    ]);
  });
});

(await describeWith('mariadb'))('on MariaDB', () => {
  let source: { sql: Sql; dataSourceId: string };
  beforeAll(async () => {
    const url = await newMariaDbDatabase();
    const { id } = await admin.ok('POST', '/admin/data-sources', { name: 'MariaDB', url });
    source = { sql: mariaDbAt(url), dataSourceId: id };
  });
  confirmSuite(() => ({ admin, ...source }));
  sampleSuite(() => ({ admin, ...source }));

  test('a table is created and upserted into', async () => {
    const { dataSourceId } = source;
    const upload = await admin.ok('POST', '/uploads', {
      name: 'Towns',
      tableName: 'towns',
      dataSourceId,
      createTable: true,
      mode: 'upsert',
      keyColumns: ['zip'],
      columnMapping: { Zip: 'zip', Town: 'town', Since: 'since' },
      validationRules: [{ column: 'since', type: 'dataType', value: 'date' }],
    });
    await send(admin, upload, 'Zip,Town,Since\n00501,Old,2025-01-01\n');
    const { body } = await send(
      admin,
      upload,
      'Zip,Town,Since\n00501,Zürich,25/03/2025\n7,A,soon\n8,B,\n',
    );
    expect(body).toMatchObject({ inserted: 1, updated: 1, failed: 1 });
    const { rows } = await admin.ok('POST', '/reports/preview', {
      query: 'select * from towns order by zip',
      dataSourceId,
    });
    expect(rows).toEqual([
      ['00501', 'Zürich', '2025-03-25'],
      ['8', 'B', null],
    ]);
  });
});
