import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { temporaryFolder } from '../../tests/harness/server.ts';
import { type DatabaseServer, startPostgres } from '../../tests/stack/postgres.ts';
import { run } from '../../tests/stack/processes.ts';
import { requireProgram } from '../../tests/stack/programs.ts';
import { describeWith } from '../../tests/stack/skip.ts';
import { postgresAt } from '../../tests/uploads/helpers.ts';
import { upload } from '../../tests/uploads/targets/harness.ts';
import { harness } from '../harness.suite.ts';
import { openWarehouse } from '../open.ts';
import type { Warehouse } from '../port.ts';

const describeLocales = await describeWith('postgres', 'localedef');

describeLocales('money', () => {
  let server: DatabaseServer;
  let client: pg.Client;
  let warehouse: Warehouse;
  const { query, rows, newTable } = harness(() => ({
    warehouse,
    execute: (sql) => client.query(sql),
    countEndless: async () => 0,
  }));

  beforeAll(async () => {
    const folder = temporaryFolder();
    // The server may run as another account.
    chmodSync(folder, 0o755);
    for (const locale of ['de_DE', 'ja_JP', 'ar_KW']) {
      const args = ['-i', locale, '-f', 'UTF-8', join(folder, `${locale}.UTF-8`)];
      await run(await requireProgram('localedef'), args);
    }
    server = await startPostgres({ env: { LOCPATH: folder } });
    client = new pg.Client(server.url);
    await client.connect();
    warehouse = await openWarehouse({ url: server.url });
  });
  afterAll(async () => {
    await Promise.all([warehouse?.close(), client?.end()]);
    await server?.stop();
  });

  test.each([
    ['C', '$1,250.50', ['1250.50', '-12.50']],
    ['de_DE.UTF-8', '1.250,50 €', ['1250.50', '-12.50']],
    ['ja_JP.UTF-8', '1,250', ['1250', '-12']],
    ['ar_KW.UTF-8', '1,250.505', ['1250.505', '-12.500']],
  ])('is a plain number where lc_monetary is %s', async (locale, printed, amounts) => {
    await client.query(`ALTER DATABASE postgres SET lc_monetary = '${locale}';
      SET lc_monetary = '${locale}'`);
    const table = await newTable('due money', ...amounts.map((amount) => `(${amount})`));
    const result = await query(`SELECT due, ARRAY[due], due::text FROM ${table} ORDER BY 1 DESC`);
    expect(result.types).toEqual(['decimal', 'text', 'text']);
    expect(result.rows).toEqual([
      [amounts[0], `{${amounts[0]}}`, expect.stringContaining(printed)],
      [amounts[1], `{${amounts[1]}}`, expect.any(String)],
    ]);
  });

  test.each([
    ['C', ['1250.00', '12.50', '-0.99', null]],
    ['de_DE.UTF-8', ['1250.00', '12.50', '-0.99', null]],
    ['ja_JP.UTF-8', ['1250', null, null, null]],
    ['ar_KW.UTF-8', ['1250.000', '12.500', '-0.990', '1.239']],
  ])('is uploaded as the file means it where lc_monetary is %s', async (locale, amounts) => {
    await client.query(`ALTER DATABASE postgres SET lc_monetary = '${locale}'`);
    const database = { warehouse, sql: postgresAt(server.url) };
    const files = {
      ',': ['1.250,00 €', '12,50', '(0,99)', '1,239'],
      '.': ['$1,250.00', '12.50', '-0.99', '1.239'],
    };
    for (const [decimalMark, texts] of Object.entries(files)) {
      const table = await newTable('id integer, due money, dues money[]');
      const file = texts.map((text, id) => [String(id), text, '{1250}']);
      const good = file.filter((_, id) => amounts[id]);
      const send = (lines, load) =>
        upload(database, table, ['due', 'dues'], lines, { read: { decimalMark }, ...load });
      const stored = amounts.filter(Boolean).map((amount) => [amount, amounts[0]]);
      const sql = `SELECT due::numeric, dues[1]::numeric FROM ${table} ORDER BY id`;

      expect((await send(file, {})).reasons.size).toBe(file.length - good.length);
      expect(await database.sql(sql)).toEqual(stored);
      const upserted = await send(good, { mode: 'upsert', keyColumns: ['due'] });
      const replaced = await send(good, { mode: 'replace', keyColumns: ['due'] });
      expect([upserted.updated, replaced.deleted]).toEqual([good.length, good.length]);
      expect(replaced.deletedSample.map(([, due]) => due)).toContain(amounts[0]);
      expect(await database.sql(sql)).toEqual(stored);
    }
  });

  test('changes nothing else about its query', async () => {
    await client.query('ALTER DATABASE postgres RESET lc_monetary');
    const sql = `WITH s AS (SELECT generate_series(1, 3) AS n)
      SELECT (n * :two)::money AS "a""b", n::numeric(4,1) AS "a""b", :word, NULL::money AS c0
      FROM s ORDER BY n DESC LIMIT 2 -- the last two`;
    expect((await query(`${sql}\n;`)).columns).toEqual([
      { name: 'a"b', type: 'decimal' },
      { name: 'a"b', type: 'decimal', scale: 1 },
      { name: 'text', type: 'text' },
      { name: 'c0', type: 'decimal' },
    ]);
    expect(await rows(sql)).toEqual([
      ['6.00', '3.0', "it's \\ :x ?; --", null],
      ['4.00', '2.0', "it's \\ :x ?; --", null],
    ]);
  });
});
