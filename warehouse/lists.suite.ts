import { expect, it } from 'vitest';
import { decodeRows } from '../contracts/rows.ts';
import type { Dialect } from '../contracts/tables.ts';
import { harness, request, type Subject, VALUES } from './harness.suite.ts';
import type { QueryList } from './port.ts';

const AWKWARD = ["O'Neil", 'back\\slash\\', "x') OR ('1'='1", 'a, b', ':r ? $1 -- "', 'Zoë 🙂', ''];

const FILLER = Array.from({ length: 998 }, (_, at) => String(1000 + at));

const texts = (...list: string[]): QueryList => ({ type: 'text', list });
const given = (lists: Record<string, QueryList>) => ({ values: { ...VALUES, ...lists } });

export function listsSuite(dialect: Dialect, subject: () => Subject) {
  const { rows, failure, newTable, load } = harness(subject);
  const ids = async (sql: string, lists: Record<string, QueryList>) =>
    (await rows(`${sql} ORDER BY 1`, given(lists))).flat().join(' ');

  const sales = () =>
    newTable(
      'id bigint PRIMARY KEY, region varchar(40), day date, amount decimal(10,2)',
      "(0, 'North', '2025-03-01', 0)",
      "(10, 'West', '2025-03-02', 1.5)",
      "(20, 'East', '2025-03-03', -8.25)",
      '(30, NULL, NULL, NULL)',
      "(9007199254740992, '007', '2025-03-04', 2)",
      "(9007199254740993, '7', '2025-03-05', 3)",
    );

  it('binds each value on its own, whatever it holds', async () => {
    const table = await newTable('id integer, region varchar(40) NOT NULL');
    const all = [...AWKWARD, 'a', 'b'].map((region, id) => [String(id), region]);
    await load(table, ['id', 'region'], all);
    const from = `SELECT id FROM ${table} WHERE region`;
    expect(await ids(`${from} IN (:r)`, { r: texts(...AWKWARD) })).toBe('0 1 2 3 4 5 6');
    expect(await ids(`${from} not in(\n:r /* mine */ )`, { r: texts(...AWKWARD) })).toBe('7 8');
    for (const [id, region] of AWKWARD.entries())
      expect(await ids(`${from} IN (:r)`, { r: texts(region) })).toBe(String(id));
  });

  it('compares numbers, dates and texts exactly', async () => {
    const from = `SELECT id FROM ${await sales()} WHERE`;
    for (const type of ['number', 'text'] as const) {
      const n = { type, list: ['10', '9007199254740993'] };
      expect(await ids(`${from} id IN (:n)`, { n })).toBe('10 9007199254740993');
      const a = { type, list: ['1.50', '-8.25'] };
      expect(await ids(`${from} amount IN (:a)`, { a })).toBe('10 20');
    }
    for (const type of ['date', 'text'] as const) {
      const d = { type, list: ['2025-03-02', '2025-03-03'] };
      expect(await ids(`${from} day IN (:d)`, { d })).toBe('10 20');
    }
    expect(await ids(`${from} region IN (:r)`, { r: texts('007', '8') })).toBe('9007199254740992');
  });

  it('never reads a word as a number', async () => {
    const table = await sales();
    const short = [['West'], ['10a'], ['20.5', 'West'], ['1.5x', 'Zoë 🙂'], ['']];
    const long = [['é-'.repeat(100)], ['🙂'.repeat(90)], [...FILLER, '5', '6', 'West']];
    for (const column of ['id', 'amount']) {
      for (const list of [...short, ...long]) {
        const sql = `SELECT id FROM ${table} WHERE ${column} IN (:r)`;
        const lists = { r: texts(...list) };
        if (dialect === 'sqlite') expect(await ids(sql, lists)).toBe('');
        else
          expect(String(await failure(sql, given(lists))), `${column} ${list.at(-1)}`).toMatch(
            /Each value of :r must be a number here|invalid input syntax for type/,
          );
      }
    }
  });

  it('never lets a number match a word in a text column', async () => {
    const sql = `SELECT id FROM ${await sales()} WHERE region IN (:n)`;
    for (const list of [['0'], ['0', '5']]) {
      const lists = { n: { type: 'number', list } } as const;
      if (dialect === 'sqlite') expect(await ids(sql, lists)).toBe('');
      else
        expect(String(await failure(sql, given(lists)))).toMatch(
          /give it the type text|operator does not exist/,
        );
    }
  });

  it('takes a thousand values, more than once and beside other placeholders', async () => {
    const table = await sales();
    const lists = {
      r: texts(...FILLER.map((each) => `it's \\${each}`), 'West', 'East'),
      n: { type: 'number', list: [...FILLER, '20', '9007199254740993'] },
      t: texts(...FILLER, '20', '9007199254740993'),
    } as const;
    const sql = `SELECT id FROM ${table} WHERE day >= :start_date AND region IN (:r) AND id IN (:n)
      OR region NOT IN (:r) AND id IN (:t) AND :two = 2`;
    expect(await ids(sql, lists)).toBe('20 9007199254740993');

    const often = Array.from({ length: 21 }, () => 'region IN (:r)').join(' OR ');
    const refused = await failure(`SELECT id FROM ${table} WHERE ${often}`, given(lists));
    expect(refused.message).toMatch(/more than 20000 values of lists/);
  });

  it('matches a column of another text type or character set', async () => {
    const id = '3f2b8c1e-0000-4000-8000-000000000001';
    const types = {
      postgres: ['uuid', 'char(40)'],
      mysql: ['varchar(40) CHARACTER SET latin1', 'char(40) COLLATE utf8mb4_bin', `enum('${id}')`],
      sqlite: ['uuid text'],
    }[dialect];
    const others = FILLER.map((each) => id.slice(0, -4) + each);
    for (const type of types) {
      const table = await newTable(`id integer, code ${type}`, `(1, '${id}')`, '(2, NULL)');
      for (const r of [texts(id), texts(...others, id.replace('3f', '4f'), id)])
        expect(await ids(`SELECT id FROM ${table} WHERE code IN (:r)`, { r }), type).toBe('1');
    }
  });

  it('groups by an expression with a list', async () => {
    const side = "CASE WHEN region IN (:r) THEN 'mine' ELSE 'other' END";
    const sql = `SELECT ${side} AS side, count(*) AS n FROM ${await sales()} GROUP BY ${side}`;
    expect(await ids(sql, { r: texts('West', 'East') })).toBe('mine 2 other 4');
  });

  it('is NULL only when it is empty', async () => {
    const from = `SELECT id FROM ${await sales()} WHERE id < 99 AND`;
    const optional = `${from} (:r IS NULL OR region IN (:r))`;
    expect(await ids(optional, { r: texts('West', 'East') })).toBe('10 20');
    expect(await ids(optional, { r: texts() })).toBe('0 10 20 30');
    expect(await ids(`${from} :r IS NOT NULL`, { r: texts() })).toBe('');
    for (const type of ['number', 'text'] as const)
      expect(await ids(`${from} id IN (:n)`, { n: { type, list: [] } })).toBe('');
  });

  it('gives a list to each query of a snapshot', async () => {
    const from = `SELECT count(*) FROM ${await sales()} WHERE region`;
    const sqls = [`${from} IN (:r)`, 'SELECT :two', `${from} NOT IN (:r)`];
    const settings = request('', given({ r: texts('West', 'East') }));
    const counts = [];
    for await (const { chunks } of subject().warehouse.queries({ ...settings, sqls }))
      for await (const { bytes } of chunks) counts.push(...decodeRows(bytes).flat());
    expect(counts).toEqual(['2', '2', '3']);
  });

  it('refuses a list where one value belongs, and a value of the wrong type', async () => {
    for (const sql of ["SELECT 'a' = :r", "SELECT 'a' IN (:r, 'b')", "SELECT 'a' = :r IS NULL"]) {
      expect(await failure(sql, given({ r: texts('a') }))).toMatchObject({
        message: expect.stringContaining(':r is a list, so it can stand only in IN (:r)'),
        position: sql.indexOf(':r'),
      });
    }
    const n = { type: 'number', list: ['1', '1 OR 1'] } as const;
    const refused = await failure('SELECT 1 IN (:n)', given({ n }));
    expect(refused.message).toBe('The value of :n is not a valid number');
  });

  it('points at an error that follows a list', async () => {
    const sql = "SELECT 1 AS one WHERE 'é' IN (:r)\n  AND 'b' IN (:r) oops 1";
    const error = await failure(sql, given({ r: texts(...AWKWARD) }));
    expect(error.position).toBe(sql.indexOf('oops'));
  });
}
