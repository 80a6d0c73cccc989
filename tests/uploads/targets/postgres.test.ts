import { afterAll, beforeAll, expect, test } from 'vitest';
import { openWarehouse } from '../../../warehouse/open.ts';
import { newPostgresDatabase } from '../../stack/shared.ts';
import { describeWith } from '../../stack/skip.ts';
import { newName, postgresSession } from '../helpers.ts';
import { checkType, type Database, type Holder, upload } from './harness.ts';
import { CASES, OWN_TYPES } from './postgres.cases.ts';

/** As the server prints an element of an array. */
function element(text: string) {
  return /[\s{},"\\]/.test(text) ? `"${text.replace(/["\\]/g, '\\$&')}"` : text;
}

(await describeWith('postgres'))('uploads into PostgreSQL', () => {
  let database: Database;

  beforeAll(async () => {
    const url = await newPostgresDatabase();
    const { sql, end } = await postgresSession(`${url}?options=-cTimeZone=UTC`);
    await sql(OWN_TYPES);
    database = { sql, warehouse: await openWarehouse({ url }) };
    return end;
  });
  afterAll(() => database?.warehouse.close());

  test("every type in the server's catalog has a case", async () => {
    const covered = Object.keys(CASES).map((type) => `'${type}'::regtype`);
    const forgotten = await database.sql(`
      SELECT typname FROM pg_type WHERE typnamespace = 'pg_catalog'::regnamespace
        AND typtype NOT IN ('p', 'c') AND oid NOT IN (SELECT typarray FROM pg_type)
        AND oid NOT IN (${covered.join()})`);
    expect(forgotten).toEqual([]);
  });

  test.each(Object.keys(CASES))('%s, a domain over it, and arrays of both', async (type) => {
    const domain = newName();
    await database.sql(`CREATE DOMAIN ${domain} AS ${type}`);
    const [[hasArray]] = await database.sql(
      `SELECT typarray <> 0 FROM pg_type WHERE oid = '${type}'::regtype`,
    );
    // Arrays of boxes are separated by semicolons, so their commas need no quotes.
    const written = (text: string) => `{${type === 'box' ? text : element(text)}}`;
    const holders: Holder[] = [{ type: domain, written: (text) => text, taken: '$' }];
    if (hasArray === 't') {
      holders.push(
        ...[type, domain].map((each) => ({ type: `${each}[]`, written, taken: '$[1]' })),
      );
    }
    await checkType(database, type, CASES[type], { holders });
  });

  test('roundDecimals rounds times, money and the values in an array, and counts them', async () => {
    const table = newName();
    await database.sql(`CREATE TABLE ${table}
      (id integer, a time(0), b interval(1), c money, d numeric(4,1)[])`);
    const row = ['1', '9:59:59.5', '-0:00:01.25', '1.235', '{1.25,2}'];
    const read = { roundDecimals: true };
    const { rounded } = await upload(database, table, ['a', 'b', 'c', 'd'], [row], { read });
    expect(rounded).toBe(4);
    expect(await database.sql(`SELECT a, b, c, d FROM ${table}`)).toEqual([
      ['10:00:00', '-00:00:01.3', '$1.24', '{1.3,2.0}'],
    ]);
  });

  test('a time takes the offset of a zone whose clocks do not change', async () => {
    const table = newName();
    await database.sql(`CREATE TABLE ${table} (id integer, a timetz, b time)`);
    const read = { timeZone: 'Asia/Kolkata' };
    await upload(database, table, ['a', 'b'], [['1', '9:05', '9:05+05:30']], { read });
    expect(await database.sql(`SELECT a, b FROM ${table}`)).toEqual([
      ['09:05:00+05:30', '09:05:00'],
    ]);
  });
});
