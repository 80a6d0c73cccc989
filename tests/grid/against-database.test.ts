/**
 * Random sorts and filters of awkward values. The rows, their order and their totals must be
 * PostgreSQL's own. `GRID_SEED` picks other cases.
 */
import fc from 'fast-check';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { openPostgres, type Source } from '../exports/databases.ts';
import type { Client } from '../harness/client.ts';
import { newReport, runToEnd } from '../harness/reports.ts';
import { type Server, startServer } from '../harness/server.ts';
import { describeWith } from '../stack/skip.ts';

const SEED = Number(process.env.GRID_SEED ?? 17);
const PAGE = 1000;

const among = (...values: string[]) => fc.constantFrom(...values);
const near = (middle: bigint) => fc.bigInt(middle - 3n, middle + 3n).map(String);
const instants = fc
  .tuple(
    among('2025-12-31', '2026-01-01', '2026-01-02', '1899-12-31', '0999-06-15'),
    among(
      '00:00:00',
      '00:00:00.000001',
      '09:05:00',
      '09:05:00.5',
      '09:05:00.25',
      '23:59:59.999999',
    ),
  )
  .map((parts) => parts.join(' '));
const days = among('2025-12-31', '2026-01-01', '2026-01-02', '2024-02-29', '0999-06-15');
const farTimes = ['infinity', '-infinity', '0044-03-15 BC', '0100-01-01 BC', '12026-01-01'];
const WORDS = ['apple', 'Apple', 'Zebra', 'Émile', 'emile', 'Ezra', 'Ångström', '10', '9', '東京'];
const SIGNS = ['100%', 'a_b', 'a\\b', '\\N', '\\n', "it's", '"', 'a\tb', 'a\nb', ' ', '😀'];
const texts = fc.array(among(...WORDS, ...SIGNS), { maxLength: 2 }).map((all) => all.join(''));

const COLUMNS = {
  big: {
    type: 'bigint',
    values: fc.oneof(...[0n, 2n ** 53n, -(2n ** 53n), 2n ** 63n - 4n].map(near)),
  },
  amount: {
    type: 'numeric',
    values: fc.oneof(
      fc
        .tuple(
          fc.oneof(near(0n), near(10n ** 30n), near(-(10n ** 30n))),
          among('', '.5', '.50', '.05'),
        )
        .map((parts) => parts.join('')),
      among('0.1', '0.10000000000000000001', '-0.1', '-0.10000000000000000001', '0.000'),
    ),
  },
  float: {
    type: 'float8',
    values: among(
      '0',
      '-0',
      '1e300',
      '-1e300',
      '1.5e-7',
      '2e-7',
      '5e-324',
      '0.1',
      '99',
      '1e15',
      'NaN',
      'Infinity',
      '-Infinity',
    ),
  },
  day: { type: 'date', values: fc.oneof(days, among(...farTimes)) },
  moment: {
    type: 'timestamp',
    values: fc.oneof(instants, instants, among('infinity', '0044-03-15 12:00:00 BC')),
  },
  flag: { type: 'boolean', values: among('true', 'false') },
  name: { type: 'text COLLATE "en-x-icu"', values: texts },
};
type Name = keyof typeof COLUMNS;
const NAMES = Object.keys(COLUMNS) as Name[];

/** A condition as the API takes it, and as SQL says it. */
interface Clause {
  name: Name;
  condition: unknown;
  sql: string;
}

let server: Server;
let admin: Client;
let source: Source;

const quoted = (value: string): string => source.literal(value);
const holds = (text: string, part: string): string =>
  `strpos(lower(${text}), lower(${quoted(part)} COLLATE "en-x-icu")) > 0`;

function rangeOn(name: Name, ends: fc.Arbitrary<string>): fc.Arbitrary<Clause> {
  const end = ends.filter((value) => value !== 'NaN');
  return fc
    .record({ min: end, max: end }, { requiredKeys: [] })
    .filter((range) => Object.keys(range).length > 0)
    .map(({ min, max }) => {
      const isWholeDay = name === 'moment' && max?.length === 10;
      const sides = [
        min !== undefined && `${name} >= ${quoted(min)}`,
        max !== undefined && `${name}${isWholeDay ? '::date' : ''} <= ${quoted(max)}`,
        // PostgreSQL takes NaN for the greatest number. No range of ours holds it.
        name === 'float' && "float <> 'NaN'",
      ];
      return { name, condition: { min, max }, sql: sides.filter(Boolean).join(' AND ') };
    });
}

function clausesOn(name: Name): fc.Arbitrary<Clause> {
  const { values } = COLUMNS[name];
  const equals = values.map((value) => ({
    name,
    condition: name === 'flag' ? value === 'true' : value,
    sql: `${name} = ${quoted(value)}`,
  }));
  const isNull = fc.constant({ name, condition: null, sql: `${name} IS NULL` });
  if (name === 'flag') return fc.oneof(equals, isNull);
  const range = rangeOn(name, name === 'moment' ? fc.oneof(values, days) : values);
  const contains = among(...WORDS, ...SIGNS, '%', '_', '\\', 'n', 'ÉM').map((part) => ({
    name,
    condition: { contains: part },
    sql: holds('name', part),
  }));
  return fc.oneof(equals, isNull, range, range, ...(name === 'name' ? [contains, contains] : []));
}

const queries = fc.record({
  sort: fc.option(fc.tuple(fc.constantFrom(...NAMES), among('ASC', 'DESC')), { nil: undefined }),
  clauses: fc.uniqueArray(fc.constantFrom(...NAMES).chain(clausesOn), {
    maxLength: 2,
    selector: ({ name }) => name,
  }),
  words: fc.oneof(
    fc.constant([]),
    fc.constant([]),
    fc.array(among('APPLE', 'émile', '%', '_', '\\', '\\n', 'TRUE', '2026-01', 'nan', '東'), {
      minLength: 1,
      maxLength: 2,
    }),
  ),
  start: fc.nat(),
});

async function storedRun(table: string, count: number): Promise<string> {
  const cells = NAMES.map((name) => fc.option(COLUMNS[name].values, { freq: 8 }));
  const rows = fc
    .sample(fc.tuple(...cells), { seed: SEED, numRuns: count, unbiased: true })
    .map((row, id) => `(${id}, ${row.map((cell) => (cell === null ? 'NULL' : quoted(cell)))})`);
  const definitions = NAMES.map((name) => `${name} ${COLUMNS[name].type}`);
  await source.execute(`CREATE TABLE ${table} (id int, ${definitions})`);
  await source.execute(`INSERT INTO ${table} VALUES ${rows}`);
  const query = `SELECT *, 'apple' AS secret FROM ${table} ORDER BY id`;
  const columns = [
    { name: 'big', total: 'sum' },
    { name: 'amount', total: 'sum' },
    { name: 'name', total: 'count' },
    { name: 'secret', hidden: true },
  ];
  const { dataSourceId } = source;
  const report = await newReport(admin, query, { dataSourceId, sections: [{ query, columns }] });
  return `/reports/executions/${(await runToEnd(admin, report.id)).id}`;
}

const describePostgres = await describeWith('postgres');

describePostgres('the grid', () => {
  beforeAll(async () => {
    server = await startServer();
    admin = await server.admin();
    source = await openPostgres(server, admin);
  });
  afterAll(() => Promise.all([source?.close(), server?.stop()]));

  it.each([
    { where: 'in memory', count: 300, numRuns: 120 },
    { where: 'in a thread', count: 2500, numRuns: 30 },
  ])('sorts, filters and adds up $where as the database does', async ({ count, numRuns }) => {
    const table = `grid_${count}`;
    const path = await storedRun(table, count);
    const everyCell = `concat_ws(' ', ${NAMES.map((name) => `${name}::text`)})`;
    let withRows = 0;

    const property = fc.asyncProperty(queries, async ({ sort, clauses, words, start }) => {
      const tests = [
        ...clauses.map(({ sql }) => sql),
        ...words.map((word) => holds(everyCell, word)),
      ];
      const matches = `FROM ${table} WHERE ${['true', ...tests].join(' AND ')}`;
      const order = sort ? `${sort.join(' ')} NULLS LAST, id` : 'id';
      const ids = (
        await source.rows(`SELECT id::text AS shown ${matches} ORDER BY ${order}`)
      ).flat();
      const [[big, amount, name] = []] = await source.rows(
        `SELECT sum(big), sum(amount), count(name) ${matches}`,
      );
      const where = Object.fromEntries(clauses.map((clause) => [clause.name, clause.condition]));
      const offset = ids.length > PAGE ? start % ids.length : 0;
      const page = await admin.list(`${path}/rows`, {
        ...(sort && { sort }),
        filter: { q: words.join(' '), where },
        range: [offset, offset + PAGE - 1],
      });

      expect(page.total).toBe(ids.length);
      expect(page.rows.map(([id]: string[]) => id)).toEqual(ids.slice(offset, offset + PAGE));
      expect(page.totals).toEqual({ big, amount, name });
      if (ids.length > 1) withRows++;
    });
    await fc.assert(property, { seed: SEED, numRuns, endOnFailure: true });
    expect(withRows).toBeGreaterThan(numRuns / 2);
  });
});
