import { expect, test } from 'vitest';
import type { Client } from '../harness/client.ts';
import { formOf, newName, send, type Sql } from './helpers.ts';

const typeRule = (column, value) => ({ column, type: 'dataType', value });

export function sampleSuite(context: () => { admin: Client; sql: Sql; dataSourceId: string }) {
  const create = (fields) =>
    context().admin.ok('POST', '/uploads', {
      name: 'Sampled',
      dataSourceId: context().dataSourceId,
      ...fields,
    });
  const put = (upload, body) => context().admin.put(`/uploads/${upload.id}`, body);

  async function uploadInto(sqlType: string, ruleType?: string) {
    const tableName = newName();
    await context().sql(`create table ${tableName} (v ${sqlType})`);
    const validationRules = ruleType ? [typeRule('v', ruleType)] : [];
    return create({ tableName, columnMapping: { V: 'v' }, validationRules });
  }

  test('a proposal that is saved as it is loads its own sample', async () => {
    const { admin, sql } = context();
    const statement = [
      'Account;Current',
      'Holder;Doe, Jane',
      'Balance;4.950,25 EUR',
      '',
      'Booked;Tel;Tel;Amount;Note',
      '25.03.2025;+49 301 234;030 12;+5.000,50;',
      '26.03.2025;+49 302 345;;-50,25;',
    ].join('\n');
    const { columns } = await admin.ok('POST', '/uploads/proposal', formOf(statement));
    const upload = await create({
      tableName: newName(),
      createTable: true,
      columnMapping: columns,
      validationRules: columns.flatMap(({ column, dataType, required }) => [
        typeRule(column, dataType),
        ...(required ? [{ column, type: 'required' }] : []),
      ]),
    });
    expect((await send(admin, upload, statement)).body).toMatchObject({ inserted: 2, failed: 0 });
    const rows = await sql(
      `select booked, tel_1, tel_2, note, amount * 4 from ${upload.tableName} order by 1`,
    );
    expect(rows.map((row) => [...row.slice(0, -1), Number(row.at(-1))])).toEqual([
      ['2025-03-25', '+49 301 234', '030 12', null, 20_002],
      ['2025-03-26', '+49 302 345', null, null, -201],
    ]);
  });

  test.each([
    ['bigint', 'integer', 'decimal'],
    ['bigint', undefined, 'decimal'],
    ['bigint', 'integer', 'text'],
    ['numeric(12,0)', 'integer', 'decimal'],
    ['numeric(12,2)', 'decimal', 'text'],
    ['date', 'date', 'datetime'],
    ['boolean', 'boolean', 'text'],
  ])('on a %s column, the type %s cannot be changed to %s', async (sqlType, before, after) => {
    const upload = await uploadInto(sqlType, before);
    const { status, body } = await put(upload, { validationRules: [typeRule('v', after)] });
    expect([status, body.errors]).toEqual([
      400,
      {
        validationRules: expect.stringMatching(
          /^The column v is .*Change its type in the database/,
        ),
      },
    ]);
    expect((await context().admin.ok('GET', `/uploads/${upload.id}`)).version).toBe(1);
  });

  test('a change of type that the column can follow takes effect', async () => {
    const { admin, sql } = context();
    const upload = await uploadInto('numeric(12,2)', 'integer');
    expect((await send(admin, upload, 'V\n12.25\n')).body.failed).toBe(1);
    expect((await put(upload, { validationRules: [typeRule('v', 'decimal')] })).status).toBe(200);
    await send(admin, upload, 'V\n12.25\n');
    expect(await sql(`select v from ${upload.tableName}`)).toEqual([['12.25']]);
  });

  test('a wider type that a configuration has already does not stop other edits', async () => {
    const upload = await uploadInto('bigint', 'decimal');
    expect((await put(upload, upload)).body).toEqual(upload);
    const validationRules = [...upload.validationRules, { column: 'v', type: 'required' }];
    const { body } = await put(upload, { columnMapping: { Value: 'V' }, validationRules });
    expect(body).toMatchObject({ version: 2, columnMapping: { Value: 'v' } });
  });
}
