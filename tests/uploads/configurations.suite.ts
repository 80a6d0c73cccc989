import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { type Client, grant, newUser } from '../harness/client.ts';
import { formOf, newName, send, type Sql, stockIn } from './helpers.ts';

export function configurationSuite(context: () => { admin: Client; sql: Sql }) {
  const stock = (fields = {}) => stockIn(context().admin, context().sql, fields);
  const put = (upload, body) => context().admin.put(`/uploads/${upload.id}`, body);
  const messages = (upload) => upload.validationRules.map(({ message }) => message);

  test.each([
    [{ name: ' ' }, 'name', 'Upload name is required'],
    [{ columnMapping: {} }, 'columnMapping', 'Column mapping is required'],
    [{ columnMapping: 'Id' }, 'columnMapping', 'Invalid column mapping format'],
    [{ tableName: 'absent' }, 'tableName', 'absent does not exist'],
    [{ tableName: 'parts_view' }, 'tableName', 'is a view'],
    [{ dataSourceId: 'absent' }, 'dataSourceId', 'no such data source'],
    [{ columnMapping: 'Id:id, X:absent' }, 'columnMapping', 'has no column absent'],
    [{ columnMapping: 'Id:id, Twice:twice' }, 'columnMapping', 'computes twice'],
    [{ columnMapping: 'Note:note' }, 'columnMapping', 'needs a value for id'],
    [{ columnMapping: 'Id:id, Id:note' }, 'columnMapping', 'title Id is mapped twice'],
    [{ columnMapping: 'Id:id, No:ID' }, 'columnMapping', 'column id is mapped twice'],
    [{ mode: 'upsert' }, 'keyColumns', 'at least one key'],
    [{ mode: 'replace', keyColumns: ['note'] }, 'keyColumns', 'note is not in the column mapping'],
    [
      { validationRules: [{ column: 'note', type: 'required' }] },
      'validationRules',
      'not in the column mapping',
    ],
    [
      { validationRules: [{ column: 'id', type: 'dataType', value: 'date' }] },
      'validationRules',
      'cannot hold date',
    ],
    [
      { validationRules: [{ column: 'id', type: 'custom', value: { pattern: '(' } }] },
      'validationRules',
      'pattern',
    ],
  ])('%j is refused', async (fields, field, words) => {
    const { admin, sql } = context();
    await sql(`create table if not exists parts (id int not null, note text, twice int as (id * 2));
      create view if not exists parts_view as select id from parts`);
    const body = { name: 'Parts', tableName: 'parts', columnMapping: { Id: 'id' }, ...fields };
    const { status, body: error } = await admin.post('/uploads', body);
    expect([status, error.errors]).toEqual([400, { [field]: expect.stringContaining(words) }]);
  });

  test('a table is created once, and only for a sound configuration', async () => {
    const { admin, sql } = context();
    const body = {
      name: 'New',
      tableName: newName(),
      columnMapping: { Id: 'id' },
      createTable: true,
    };
    const unsound = {
      ...body,
      validationRules: [{ column: 'id', type: 'custom', value: { min: 2, max: 1 } }],
    };
    expect((await admin.post('/uploads', unsound)).status).toBe(400);
    expect(await sql(`select 1 from sqlite_master where name = '${body.tableName}'`)).toEqual([]);

    const key = { 'idempotency-key': randomUUID() };
    const [first, second] = await Promise.all([1, 2].map(() => admin.post('/uploads', body, key)));
    expect([first.status, second.status, second.body]).toEqual([201, 201, first.body]);
    expect((await admin.post('/uploads', { ...body, name: 'Other' }, key)).body.code).toBe(
      'idempotency_key_reused',
    );
    expect(await admin.post('/uploads', body)).toMatchObject({
      status: 409,
      body: { code: 'table_exists' },
    });
  });

  test('a record that is put back as it was read does not change', async () => {
    const columnMapping = 'Sku:SKU, 2025:qty';
    const validationRules = [
      { column: 'qty', type: 'dataType', value: 'integer' },
      { column: 'qty', type: 'custom', value: { max: 5 } },
      { column: 'sku', type: 'custom', value: { oneOf: ['A', 'B'] }, message: 'No such part' },
    ];
    const {
      stored: _stored,
      count: _count,
      ...upload
    } = await stock({ columnMapping, validationRules });
    expect(upload.columns).toEqual([
      { title: 'Sku', column: 'sku' },
      { title: '2025', column: 'qty' },
    ]);
    expect(messages(upload)).toEqual([
      '2025 must be a whole number',
      '2025 is not valid',
      'No such part',
    ]);
    expect((await put(upload, upload)).body).toEqual(upload);

    const { body } = await send(context().admin, upload, 'Sku,2025\nA,6\nC,1\nB,\n');
    expect(body.results.map(({ error }) => error)).toEqual([
      '2025: "6" is above the maximum, 5',
      'No such part',
      undefined,
    ]);
  });

  test('rules follow a change of mapping, and a stale edit is refused', async () => {
    const upload = await stock({ columnMapping: { Sku: 'sku', Qty: 'qty' } });
    const { body } = await put(upload, {
      columnMapping: { Part: 'sku', Price: 'price' },
      version: 1,
    });
    expect([body.version, messages(body)]).toEqual([2, ['Part is required', 'Price is required']]);
    const whole = await put(upload, { ...body, columnMapping: { Item: 'sku' } });
    expect(messages(whole.body)).toEqual(['Item is required']);
    expect((await put(upload, { name: 'Late', version: 1 })).body.code).toBe('stale_version');
    expect((await put(upload, { mode: 'upsert', keyColumns: ['qty'] })).status).toBe(400);
    expect((await put(upload, { validationRules: [] })).body.validationRules).toEqual([]);
  });

  test('each configuration of one table has its own sample file', async () => {
    const { admin } = context();
    const first = await stock();
    const second = await admin.ok('POST', '/uploads', {
      name: 'Codes',
      tableName: first.tableName,
      columnMapping: { Code: 'sku' },
    });
    const path = `/samples/${first.tableName}_template.xlsx`;
    expect([first.sampleFileUrl, second.sampleFileUrl]).toEqual([
      path,
      `${path}?uploadId=${second.id}`,
    ]);
    const titles = async (url) =>
      (await admin.get(url.replace('.xlsx', '.csv'))).bytes.toString().trim();
    expect([await titles(path), await titles(second.sampleFileUrl)]).toEqual([
      'Sku,Qty,Price',
      'Code',
    ]);
  });

  test('a restricted one needs a grant, and deleting it revokes that', async () => {
    const { admin } = context();
    const upload = await stock({ restricted: true });
    const user = await newUser(admin);
    const path = `/uploads/${upload.id}`;
    const reach = async () => [
      (await user.list('/uploads', { filter: { id: upload.id } })).total,
      (await user.get(path)).status,
      (await user.get(upload.sampleFileUrl.replace('.xlsx', '.csv'))).status,
      (await send(user, upload, 'Sku,Qty,Price\nA,1,1\n')).status,
      (await user.put(path, { restricted: false })).status,
    ];
    expect(await reach()).toEqual([0, 404, 404, 404, 404]);
    await grant(admin, user, 'master_upload', upload.id, 'read');
    expect(await reach()).toEqual([1, 200, 200, 403, 403]);
    await grant(admin, user, 'master_upload', upload.id, 'execute');
    expect(await reach()).toEqual([1, 200, 200, 201, 403]);

    await admin.ok('DELETE', path);
    expect(await reach()).toEqual([0, 404, 404, 404, 404]);
    expect((await admin.list('/admin/access', { filter: { resourceId: upload.id } })).total).toBe(
      0,
    );
    expect(await upload.stored()).toEqual(['A,1']);
  });

  test('how files are read is kept, and an unknown encoding is refused', async () => {
    const upload = await stock({ encoding: 'cp1250', shortRows: 'pad', strict: true });
    expect((await put(upload, { name: 'Renamed' })).body).toMatchObject({
      encoding: 'cp1250',
      shortRows: 'pad',
      strict: true,
    });
    const errors = { encoding: '"czech" is not a known encoding' };
    expect((await put(upload, { encoding: 'czech' })).body.errors).toEqual(errors);
    const { name, tableName, columnMapping } = upload;
    const created = { name, tableName, columnMapping, encoding: 'czech' };
    expect((await context().admin.post('/uploads', created)).body.errors).toEqual(errors);
  });

  test('a sample file gives a proposal', async () => {
    const { columns } = await context().admin.ok(
      'POST',
      '/uploads/proposal',
      formOf('Zip;Net Price\n00501;2,5\n'),
    );
    expect(columns).toMatchObject([
      { column: 'zip', dataType: 'text' },
      { column: 'net_price', dataType: 'decimal' },
    ]);
  });
}
