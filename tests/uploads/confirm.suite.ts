import { randomUUID } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import type { Client } from '../harness/client.ts';
import { send, type Sql, stockIn } from './helpers.ts';

const FILE = 'Sku,Qty,Price\nA,7,1\nN,8,1\n';
const MODES = {
  upsert: { mode: 'upsert', keyColumns: ['sku'] },
  'keyed replace': { mode: 'replace', keyColumns: ['sku'] },
  'whole replace': { mode: 'replace', keyColumns: [] },
};

/** A load that sends back its check's `confirm`. */
export function confirmSuite(context: () => { admin: Client; sql: Sql; dataSourceId: string }) {
  async function checked(fields: object) {
    const { admin, sql, dataSourceId } = context();
    const upload = await stockIn(admin, sql, { dataSourceId, ...fields }, 'varchar(10)');
    const run = (text: string) => sql(text.replaceAll('$t', upload.tableName));
    await run('alter table $t add note varchar(10)');
    await run("insert into $t values ('A', 1, 1, 'old'), ('Z', 2, 1, 'old')");
    const check = async () => (await send(admin, upload, FILE, { dryRun: true })).body.confirm;
    const confirm = await check();
    const load = (extra = {}, file = FILE) => send(admin, upload, file, { confirm, ...extra });

    async function expectRefused(words: RegExp, extra?: object, file?: string) {
      const before = await upload.stored();
      const { status, body } = await load(extra, file);
      expect([status, body.code]).toEqual([409, 'changed_since_check']);
      expect(body.message).toMatch(words);
      expect(await upload.stored()).toEqual(before);
      const listed = await admin.list('/uploads/batches', { filter: { uploadId: upload.id } });
      expect(listed.total).toBe(0);
    }
    return { upload, run, check, load, expectRefused };
  }

  describe('confirm', () => {
    test.each(Object.keys(MODES))('%s is refused once its rows have changed', async (name) => {
      const { upload, run, check, load, expectRefused } = await checked(MODES[name]);
      await run("update $t set note = 'new' where sku = 'A'");
      await expectRefused(/records that this file would update or delete/);
      await run("update $t set note = 'old'; insert into $t values ('N', 3, 1, null)");
      await expectRefused(/records/);

      const key = randomUUID();
      const { status, body } = await load({ confirm: await check(), key });
      expect([status, body.status, body.confirm]).toEqual([201, 'completed', undefined]);
      const kept = name === 'whole replace' ? [] : ['Z,2'];
      expect(await upload.stored()).toEqual(['A,7', 'N,8', ...kept]);
      expect((await load({ key })).body).toEqual(body);
    });

    test('it holds for its own file, answers and configuration, whatever other rows do', async () => {
      const { upload, run, check, load, expectRefused } = await checked(MODES['keyed replace']);
      await expectRefused(/the file/, {}, FILE.replace('7', '9'));
      await expectRefused(/reading options/, { decimalMark: ',' });
      await expectRefused(/changed since the check/, { confirm: '' });
      await context().admin.ok('PUT', `/uploads/${upload.id}`, { roundDecimals: true });
      await expectRefused(/configuration/);

      const confirm = await check();
      await run("update $t set qty = 5 where sku = 'Z'; insert into $t values ('Y', 4, 1, null)");
      expect((await load({ confirm })).body).toMatchObject({ deleted: 1, inserted: 2 });
      expect(await upload.stored()).toEqual(['A,7', 'N,8', 'Y,4', 'Z,5']);
    });
  });
}
