import { expect, test } from 'vitest';
import type { Dialect } from '../contracts/tables.ts';
import { harness, type Subject } from './harness.suite.ts';
import { QUOTE } from './names.ts';

export function loadSuite(dialect: Dialect, subject: () => Subject) {
  const { rows, newTable, load } = harness(subject);
  const contents = (table: string) => rows(`SELECT * FROM ${table} ORDER BY 1, 2`);
  const upsert = (...keyColumns: string[]) => ({ mode: 'upsert' as const, keyColumns });
  const replace = (...keyColumns: string[]) => ({ mode: 'replace' as const, keyColumns });
  const serial = { sqlite: 'integer', postgres: 'serial', mysql: 'integer auto_increment' }[
    dialect
  ];

  test('describes what each column can hold', async () => {
    const name = await newTable(`id ${serial} primary key, sku varchar(4) not null, qty smallint
      default 1, price numeric(6,2), twice integer generated always as (qty * 2) stored`);
    const table = await subject().warehouse.table(name.toUpperCase());
    expect(table).toMatchObject({ name, isView: false });
    expect(table?.columns).toMatchObject([
      { name: 'id', type: 'integer', nullable: false, hasDefault: true, generated: false },
      { name: 'sku', type: 'text', maxLength: 4, nullable: false, hasDefault: false },
      { name: 'qty', min: '-32768', max: '32767', nullable: true, hasDefault: true },
      { name: 'price', type: 'decimal', precision: 6, scale: 2, hasDefault: false },
      { name: 'twice', generated: true },
    ]);
    expect(await subject().warehouse.tables()).toContainEqual(table);
    expect(await subject().warehouse.table('absent')).toBeUndefined();
    expect((await subject().warehouse.probe()).sizeBytes).toBeGreaterThan(0);
  });

  test('makes a table with awkward names, and every mode stores exact values in it', async () => {
    const table = 'Odd "table`; $$ ?';
    const types = ['text', 'integer', 'decimal', 'date', 'datetime', 'boolean'] as const;
    const columns = types.map((type) => ({ name: `${type} "'\`\\?$1`, type, nullable: true }));
    const names = columns.map(({ name }) => name);
    await subject().warehouse.createTable(table, columns, [names[0]]);
    await expect(subject().warehouse.createTable(table, columns, [])).rejects.toMatchObject({
      name: 'LoadError',
    });

    const data = [
      ['007', '9007199254740993', '-0.0000000125', '2025-03-04', '2025-03-30 02:30:00.5', 'true'],
      ["\\N\t'😀'\r\n\\.", null, '12345.1234567891', null, null, 'false'],
    ];
    const stored = () => rows(`SELECT * FROM ${QUOTE[dialect](table)} ORDER BY 6 DESC`);
    expect(await load(table, names, data)).toMatchObject({ committed: true, inserted: 2 });
    expect(await stored()).toEqual(data);
    expect(await load(table, names, data, upsert(names[0]))).toMatchObject({ updated: 2 });
    expect(await stored()).toEqual(data);
    const replaced = await load(table, names, data, replace(names[0]));
    expect(replaced.deletedSample).toEqual(expect.arrayContaining(data));
    expect(await stored()).toEqual(data);
  });

  test('stores the good rows and names the cause for each bad one', async () => {
    const towns = await newTable('id integer primary key', '(1)');
    const deferred = dialect === 'mysql' ? '' : 'deferrable initially deferred';
    const table = await newTable(`sku varchar(9) primary key, qty integer not null, town integer,
      constraint positive check (qty > 0), foreign key (town) references ${towns} (id) ${deferred}`);
    const columns = ['sku', 'qty', 'town'];
    const data = [
      ['K1', '1', '1'],
      ['K1', '2', '1'],
      ['K2', null, '1'],
      ['K3', '-1', '1'],
      ['K4', '1', '9'],
      ['K5', '5', null],
    ];
    const refused = [
      { row: 3, message: 'Another row already has this sku' },
      { row: 4, message: 'qty cannot be empty' },
      { row: 5, message: "The row breaks the table's check positive" },
      { row: 6, message: `This town is not in ${towns}` },
    ];
    for (const options of [{ dryRun: true }, { allOrNothing: true }, replace()]) {
      const result = await load(table, columns, data, options);
      expect(result).toMatchObject({ committed: false, inserted: 2, refused });
    }
    const options = { allOrNothing: true, othersRefused: true };
    expect(await load(table, columns, [data[0]], options)).toHaveProperty('committed', false);
    expect((await load(table, columns, [data[4]], { dryRun: true })).refused).toHaveLength(1);
    expect(await contents(table)).toEqual([]);

    expect(await load(table, columns, data)).toMatchObject({ committed: true, refused });
    expect(await contents(table)).toEqual([data[0], data[5]]);
  });

  test('finds the few bad rows among thousands', async () => {
    const table = await newTable('id integer primary key, qty integer check (qty >= 0)');
    const data = Array.from({ length: 3000 }, (_, id) => [String(id), id % 701 ? '1' : '-1']);
    const { refused } = await load(table, ['id', 'qty'], data);
    expect(refused.map(({ row }) => row)).toEqual([2, 703, 1404, 2105, 2806]);
    expect(await rows(`SELECT count(*), sum(qty) FROM ${table}`)).toEqual([['2995', '2995']]);
  });

  test('an empty cell takes the default of a NOT NULL column', async () => {
    const table = await newTable(
      `id ${serial} primary key, state varchar(9) not null default 'new', note varchar(9) default 'x'`,
    );
    const columns = ['id', 'state', 'note'];
    await load(table, columns, [[null, null, 'a']]);
    const mixed = [
      [null, 'open', null],
      [null, null, 'c'],
    ];
    await load(table, columns, mixed);
    const changes = [
      ['2', null, 'b'],
      [null, null, null],
    ];
    expect(await load(table, columns, changes, upsert('id'))).toMatchObject({
      updated: 1,
      inserted: 1,
    });
    expect((await contents(table)).map((row) => row.slice(1))).toEqual([
      ['new', 'a'],
      ['open', 'b'],
      ['new', 'c'],
      ['new', null],
    ]);
  });

  test('upserts without a unique index, and refuses keys that are not one row', async () => {
    const table = await newTable(
      'sku varchar(9), day date, qty integer check (qty >= 0), note varchar(9)',
      ...['K1', 'K2', 'K2', 'K4'].map((sku) => `('${sku}', '2025-03-04', 0, 'kept')`),
    );
    const data = [
      ['K1', '2025-03-04', '1'],
      ['K1', '2025-03-05', '2'],
      ['K1', '2025-03-04', '3'],
      ['K2', '2025-03-04', '4'],
      [null, '2025-03-04', '5'],
      ['K4', '2025-03-04', '-6'],
    ];
    const result = await load(table, ['sku', 'day', 'qty'], data, upsert('sku', 'day'));
    expect(result).toMatchObject({ committed: true, inserted: 1, updated: 1 });
    expect(result.refused).toEqual([
      { row: 4, message: 'The key sku "K1", day "2025-03-04" is already in row 2 of this file' },
      { row: 5, message: expect.stringContaining('matches more than one row') },
      { row: 6, message: 'sku is part of the key, so it cannot be empty' },
      { row: 7, message: expect.stringContaining('check') },
    ]);
    expect((await contents(table)).map((row) => row.slice(2).join())).toEqual([
      '1,kept',
      '2,',
      ...Array(3).fill('0,kept'),
    ]);
  });

  test('the database decides whether two spellings are one key', async () => {
    const loose = { sqlite: 'text collate nocase', postgres: 'uuid', mysql: 'varchar(40)' }[
      dialect
    ];
    const strict = dialect === 'mysql' ? 'varchar(40) collate utf8mb4_bin' : 'text';
    const id = 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11';
    const data = [[id], [id.toUpperCase()]];
    expect(await load(await newTable(`id ${loose}`), ['id'], data, upsert('id'))).toMatchObject({
      inserted: 1,
      refused: [{ row: 3 }],
    });
    const result = await load(await newTable(`id ${strict}`), ['id'], data, upsert('id'));
    expect(result).toMatchObject({ inserted: 2, refused: [] });
  });

  test('two upserts at once store a key once', async () => {
    const table = await newTable('id bigint, qty integer', '(9007199254740992, 0)');
    const send = () => load(table, ['id', 'qty'], [['9007199254740993', '1']], upsert('id'));
    await Promise.all([send(), send(), send()]);
    expect((await contents(table)).map((row) => row[1])).toEqual(['0', '1']);
  });

  test("replace deletes the file's periods, or everything", async () => {
    const table = await newTable(
      'period date, amount numeric(6,2)',
      "('2025-01-01', 1), ('2025-02-01', 2.5), ('2025-02-01', 3)",
    );
    const columns = ['period', 'amount'];
    const data = [['2025-02-01', '9.00']];
    const check = await load(table, columns, data, { ...replace('period'), dryRun: true });
    expect(check).toMatchObject({ committed: false, deleted: 2, inserted: 1 });
    expect(check.deletedSample.map((row) => row[1]).sort()).toEqual(['2.50', '3.00']);
    await load(table, columns, data, { ...replace('period'), othersRefused: true });
    expect(await contents(table)).toHaveLength(3);

    await load(table, columns, data, replace('period'));
    expect(await contents(table)).toEqual([['2025-01-01', '1.00'], ...data]);
    expect(await load(table, columns, data, replace())).toMatchObject({ deleted: 2 });
    expect(await contents(table)).toEqual(data);
  });

  test.each(['on delete cascade', '', 'deferrable initially deferred'])(
    'replace takes nothing from other tables (%s)',
    async (action) => {
      const parent = await newTable('id integer primary key', '(1)');
      const rule =
        dialect === 'mysql' ? action.replace(/deferrable.*/, 'on delete set null') : action;
      const child = await newTable(
        `id integer, foreign key (id) references ${parent} (id) ${rule}`,
        '(1)',
      );
      for (const dryRun of [true, false]) {
        const attempt = load(parent, ['id'], [['2']], { ...replace(), dryRun });
        await expect(attempt).rejects.toHaveProperty('name', 'LoadError');
      }
      expect(await rows(`SELECT * FROM ${child}, ${parent}`)).toEqual([['1', '1']]);
    },
  );

  test('a row may come before its parent', async () => {
    const table = await newTable(
      'id integer primary key, boss integer, foreign key (boss) references $self (id)',
    );
    const data = ['3,2', '2,1', '1,1', '4,9'].map((row) => row.split(','));
    expect(await load(table, ['id', 'boss'], data)).toMatchObject({
      inserted: 3,
      refused: [{ row: 5 }],
    });
  });

  test('refuses a value that the column would change or reject, and names the column', async () => {
    const type = { sqlite: 'string', postgres: 'uuid', mysql: "enum('a', 'b')" }[dialect];
    const table = await newTable(`code ${type}`);
    for (const options of [{}, upsert('code')]) {
      const { refused } = await load(table, ['code'], [['02']], options);
      expect(refused).toEqual([{ row: 2, message: expect.stringMatching(/^code: .*"02"/) }]);
    }
  });

  test("reads a zoned value in the given zone, or by the value's own offset", async () => {
    const table = await newTable(
      `n integer, at ${dialect === 'mysql' ? 'timestamp' : 'timestamptz'}`,
    );
    const summer = dialect === 'sqlite' ? '2025-07-15 12:00:00+02:00' : '2025-07-15 12:00:00';
    const data = [summer, '2025-10-26 02:30:00+01:00'].map((at, n) => [String(n), at]);
    await load(table, ['n', 'at'], data, { timeZone: 'Europe/Oslo' });
    expect((await contents(table)).map((row) => row[1])).toEqual([
      '2025-07-15 10:00:00',
      '2025-10-26 01:30:00',
    ]);
  });

  // SQLite has no zoned columns, so an upload never hands it an offset.
  if (dialect !== 'sqlite') {
    test('one instant written with two offsets is a repeated key', async () => {
      const table = await newTable(
        `n integer, at ${dialect === 'mysql' ? 'timestamp' : 'timestamptz'}`,
      );
      const times = ['12:00:00.0+02:00', '10:00:00+00:00', '12:00:00+01:00'];
      const data = times.map((time, n) => [String(n), `2025-07-15 ${time}`]);
      expect(await load(table, ['n', 'at'], data, upsert('at'))).toMatchObject({
        inserted: 2,
        refused: [{ message: expect.stringMatching(/10:00:00\+00:00" is already in row/) }],
      });
      expect((await contents(table)).map(([n]) => n)).toEqual(['0', '2']);
    });
  }

  test('refuses a load that does not fit the table', async () => {
    const table = await newTable('id integer');
    await expect(load('absent', ['id'], [['1']])).rejects.toThrow('absent does not exist');
    await expect(load(table, ['sku'], [['1']])).rejects.toThrow('has no column sku');
    await expect(load(table, ['id'], [['1']], upsert())).rejects.toThrow('needs a key');
  });
}
