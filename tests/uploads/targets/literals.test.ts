import fc from 'fast-check';
import pg from 'pg';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { formConverter } from '../../../sheets/convert/forms/forms.ts';
import { openWarehouse } from '../../../warehouse/open.ts';
import { mutationsOf } from '../../harness/mutations.ts';
import { newPostgresDatabase } from '../../stack/shared.ts';
import { describeWith } from '../../stack/skip.ts';

/** For each type: a text to damage, the marks to damage it with, and whether we take all that it does. */
const SAMPLES: [string, string, string, boolean][] = [
  ['text[]', String.raw`{{a b,"c,\"d"},{NULL, \e }}`, '{},"\\ ', true],
  ['pair', String.raw`("a ""b""", c\,d)`, '(),"\\ ', true],
  ['textrange', String.raw`["a""b",c\)d)`, '[](),"\\ ', true],
  ['int4multirange', '{[1,3), ["5",8],empty}', '{}[](), 1', false],
  ['numeric(8,2)[]', '{1.5,"-2e3",NULL}', '{},." 0-', false],
  ['daterange', '[2025-03-04,"5 Apr 2025")', ',-/ 12', false],
  ['interval', '1 year -2 mons 3.5 days 04:05:06.5 ago', '+-.,: 1dhms', false],
  ['interval', 'P1Y2M3DT4H5M6.5S', '-.,1TMW', false],
  ['interval', '1h 30m 5s', '+-., 1dhms', false],
  ['time', '11:05:30.25 PM', ':., 012', false],
  ['timetz', '21:05:30+05:30', ':+- 012', false],
  ['jsonb', String.raw`{"a":{"b\"":[1,"}"]},"c":"d:"}`, '{}":,\\', true],
];

(await describeWith('postgres'))('our readers of literals, beside PostgreSQL', () => {
  let client: pg.Client;
  let converters: ReturnType<typeof formConverter>[];

  beforeAll(async () => {
    const url = await newPostgresDatabase();
    client = new pg.Client(url);
    await client.connect();
    await client.query(`CREATE TYPE pair AS (a text, b text);
      CREATE TYPE textrange AS RANGE (subtype = text);
      CREATE TABLE samples (${SAMPLES.map(([type], at) => `c${at} ${type}`)})`);
    const warehouse = await openWarehouse({ url });
    const { columns } = await warehouse.table('samples').finally(() => warehouse.close());
    const reading = { timeZone: 'UTC', rounded: 0, warnings: new Map() };
    converters = columns.map((column) => formConverter(column, reading));
  });
  afterAll(() => client?.end());

  const asRead = (type: string, text: string) =>
    client.query(`SELECT $1::text::${type}::text AS value`, [text]).then(
      ({ rows }) => rows[0].value,
      () => undefined,
    );

  test.each(SAMPLES.map((sample, at) => [...sample, at] as const))(
    'damaged %s %s means to us what it means to the server',
    async (type, sample, marks, takesAll, at) => {
      let compared = 0;
      for (const text of fc.sample(mutationsOf(sample, marks), { seed: 12, numRuns: 400 })) {
        const [ours, theirs] = [converters[at](text), await asRead(type, text)];
        if (theirs === undefined || (typeof ours !== 'string' && !takesAll)) continue;
        const stored = typeof ours === 'string' ? await asRead(type, ours) : ours;
        expect({ text, stored }).toEqual({ text, stored: theirs });
        compared++;
      }
      expect(compared).toBeGreaterThan(5);
    },
  );

  test('a very long cell gets an answer', () => {
    const runs = ['a', ' ', '"', '\\'].flatMap((run) => [run.repeat(999_990), run.repeat(9e6)]);
    for (const convert of converters) {
      for (const run of runs) {
        for (const text of [run, `{${run}}`, `(${run})`]) expect(convert(text)).toBeDefined();
      }
    }
  });
});
