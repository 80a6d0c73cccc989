import mysql from 'mysql2/promise';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { newMariaDbDatabase } from '../../tests/stack/shared.ts';
import { describeWith } from '../../tests/stack/skip.ts';
import { harness } from '../harness.suite.ts';
import { openWarehouse } from '../open.ts';
import { serverSuite, type ServerSubject } from '../server.suite.ts';
import { warehouseSuite } from '../warehouse.suite.ts';

const describeMariaDb = await describeWith('mariadb');

describeMariaDb('MariaDB', () => {
  let subject: ServerSubject;
  let connection: mysql.Connection;
  const { rows, failure, newTable, load } = harness(() => subject);

  beforeAll(async () => {
    const url = await newMariaDbDatabase();
    connection = await mysql.createConnection({ uri: url, multipleStatements: true });
    await connection.query("SET time_zone = '+00:00'");
    const endless = `SELECT 1 FROM information_schema.processlist
      WHERE db = database() AND id <> connection_id() AND info LIKE '%endless%'`;
    subject = {
      url,
      warehouse: await openWarehouse({ url }),
      execute: (sql) => connection.query(sql),
      countEndless: async () => ((await connection.query(endless))[0] as unknown[]).length,
    };
  });
  afterAll(async () => {
    await subject.warehouse.close();
    await connection.end();
  });

  warehouseSuite('mysql', () => subject);
  serverSuite('MySQL and MariaDB', () => subject);

  test("gives MySQL's own types exactly", async () => {
    const table = await newTable(
      'a bigint unsigned, b bit(9), c tinyint(1), d decimal(65,30), e blob, f json, g time, h date',
      `(18446744073709551615, 300, 2, 0.000000000000000000000000000001, x'00ff', '{"a": 1.10}',
        '-26:00:01', '0000-00-00')`,
    );
    expect((await rows(`SELECT * FROM ${table}`))[0]).toEqual([
      '18446744073709551615',
      '300',
      '2',
      '0.000000000000000000000000000001',
      '\\x00ff',
      '{"a": 1.10}',
      '-26:00:01',
      '0000-00-00',
    ]);
  });

  test("the server's own limits cut nothing short", async () => {
    const sql = `WITH RECURSIVE s AS (SELECT 1 AS n UNION ALL SELECT n + 1 FROM s WHERE n < 2000)
      SELECT length(group_concat(repeat('x', 999) SEPARATOR '')) FROM s`;
    expect(await rows(sql)).toEqual([['1998000']]);
  });

  test("a stray ? does not take another placeholder's value", async () => {
    expect((await failure('SELECT ?, :two')).message).toContain('not as ?');
  });

  test('refuses text that the column would cut or garble', async () => {
    const table = await newTable('code varchar(2) charset latin1, note tinytext');
    const data = [
      ['é', 'a'],
      ['😀', 'b'],
      ['c', 'x'.repeat(300)],
    ];
    for (const mode of ['insert', 'upsert'] as const) {
      const { refused } = await load(table, ['code', 'note'], data, { mode, keyColumns: ['code'] });
      expect(refused.map(({ row }) => row)).toEqual([3, 4]);
    }
    expect(await rows(`SELECT * FROM ${table}`)).toEqual([data[0]]);
  });

  test('refuses a table that cannot roll back', async () => {
    await connection.query('CREATE TABLE old (n integer) ENGINE=MyISAM');
    await expect(load('old', ['n'], [['1']])).rejects.toThrow('MyISAM engine');
  });
});
