import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import type { Client } from '../harness/client.ts';
import { newName, send, type Sql } from './helpers.ts';

const CASES = new URL('../cases/', import.meta.url);
const cases = ['uploads.json', 'misreads.json'].flatMap((name) =>
  JSON.parse(readFileSync(new URL(name, CASES), 'utf8')),
);

/** Small files with their right results. Only PostgreSQL has `money`. */
export function caseSuite(
  context: () => { admin: Client; sql: Sql; dataSourceId: string },
  dialect: 'sqlite' | 'postgres',
) {
  const fitting = cases.filter(
    ({ columns }) => dialect === 'postgres' || !Object.values(columns).includes('money'),
  );

  test.each(fitting)('case $file', async (given) => {
    const {
      file,
      text,
      columns,
      configuration,
      fields,
      rows = [],
      failedRows = [],
      refused,
    } = given;
    const { admin, sql, dataSourceId } = context();
    const tableName = newName();
    const types: string[] = Object.values(columns);
    await sql(`create table ${tableName} (${types.map((type, at) => `c${at} ${type}`).join()})`);
    const upload = await admin.ok('POST', '/uploads', {
      name: file,
      tableName,
      dataSourceId,
      columnMapping: Object.keys(columns).map((title, at) => ({ title, column: `c${at}` })),
      validationRules: [],
      ...configuration,
    });

    const content = text ?? readFileSync(new URL(file, CASES));
    const answer = await send(admin, upload, content, { ...fields, fileName: file });
    expect([answer.status, answer.body.code]).toEqual([refused ? 422 : 201, refused]);
    expect((answer.body.failures ?? []).map(({ row }) => row)).toEqual(failedRows);
    expect(await sql(`select ${types.map(asText[dialect]).join()} from ${tableName}`)).toEqual(
      rows,
    );
  });
}

/** A column as PostgreSQL prints it. SQLite keeps a decimal as a float, and a boolean as 0 or 1. */
const asText = {
  postgres: (_: string, at: number) => `c${at}::text`,
  sqlite(type: string, at: number) {
    const scale = /^numeric\(\d+, ?(\d+)\)/.exec(type)?.[1];
    if (scale) return `iif(c${at} is null, null, printf('%.${scale}f', c${at}))`;
    return type === 'boolean' ? `case c${at} when 1 then 'true' when 0 then 'false' end` : `c${at}`;
  },
};
