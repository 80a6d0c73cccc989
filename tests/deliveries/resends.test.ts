import { join } from 'node:path';
import Database from 'better-sqlite3';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type Client, grant, newUser } from '../harness/client.ts';
import { csvOf, deliveryWhen, newAddress, newAutoMail, resend, runNow } from '../harness/mail.ts';
import { type Server, startServer, temporaryFolder } from '../harness/server.ts';
import { until } from '../harness/wait.ts';
import { type Smtp, startSmtp } from '../stack/smtp.ts';

let smtp: Smtp;
let server: Server;
let admin: Client;
let warehouse: Database.Database;
let tables = 0;

beforeAll(async () => {
  const DATA_DIR = temporaryFolder();
  warehouse = new Database(join(DATA_DIR, 'warehouse.sqlite'));
  smtp = await startSmtp();
  server = await startServer({ env: { DATA_DIR, SMTP_URL: smtp.url } });
  admin = await server.admin();
});

afterAll(async () => {
  warehouse?.close();
  await server?.stop();
  await smtp?.stop();
});

/** A report on a table of its own, whose rows are an owner's address and an item. */
async function reportOn(rows: string[][], fields: Record<string, unknown>) {
  const table = `items_${++tables}`;
  warehouse.exec(`CREATE TABLE ${table} (owner TEXT, item TEXT)`);
  const add = (row: string[]) => warehouse.prepare(`INSERT INTO ${table} VALUES (?, ?)`).run(row);
  rows.forEach(add);
  const report = await newAutoMail(admin, { query: `SELECT * FROM ${table}`, ...fields });
  const edit = (changes: object) => admin.ok('PUT', `/reports/auto-mail/${report.id}`, changes);
  return { ...report, add, edit };
}

/** The items in each mail that an address got. */
function itemsOf(address: string): string[][] {
  return smtp.messagesTo(address).map((mail) =>
    csvOf(mail)
      .slice(1)
      .map((line) => line.split(',')[1]!),
  );
}

function read({ id }: any, by = admin) {
  return by.ok('GET', `/reports/deliveries/${id}`);
}

function planOf({ id }: any) {
  return admin.ok('GET', `/reports/deliveries/${id}/resend`);
}

/** The addresses for which the plan of a resend sets a flag. */
async function planned(delivery: any, flag: string): Promise<string[]> {
  const { recipients } = await planOf(delivery);
  return addressesOf({ recipients: recipients.filter((each: any) => each[flag]) });
}

async function statesOf(delivery: any): Promise<Record<string, string>> {
  const { reach } = await read(delivery);
  return Object.fromEntries(reach.map(({ address, state }: any) => [address, state]));
}

function addressesOf({ recipients }: any): string[] {
  return recipients.map(({ address }: any) => address);
}

/** Waits until the lists know how `last` ended, and gives its report's failures on the dashboard. */
async function failuresAfter(last: any): Promise<string[]> {
  const { reportId } = last;
  const listed = () => admin.list('/reports/deliveries', { filter: { reportId } });
  await until(async () => (await listed()).deliveries[0].finishedAt, last.finishedAt);
  const { failedDeliveries } = await admin.ok('GET', '/dashboard');
  return failedDeliveries
    .filter((each: any) => each.reportId === reportId)
    .map(({ id }: any) => id);
}

describe('a report that was split since', () => {
  it('resends each recipient their own rows alone', async () => {
    const [ann, bob] = [newAddress(), newAddress()];
    const report = await reportOn(
      [
        [ann, 'apples'],
        [bob, 'bananas'],
      ],
      { mailTo: [ann, bob] },
    );
    const first = await runNow(admin, report);
    await report.edit({ burstColumn: 'owner' });
    await resend(admin, first);
    expect(itemsOf(ann)).toEqual([['apples', 'bananas'], ['apples']]);
    expect(itemsOf(bob)).toEqual([['apples', 'bananas'], ['bananas']]);
  });

  it('follows the new column, when it is split by another', async () => {
    const [ann, bob] = [newAddress(), newAddress()];
    const report = await reportOn([[ann, bob]], { mailTo: [ann, bob], burstColumn: 'owner' });
    const first = await runNow(admin, report);
    await report.edit({ burstColumn: 'item' });
    await resend(admin, first);
    expect(itemsOf(ann)).toEqual([[bob], []]);
    expect(itemsOf(bob)).toEqual([[], [bob]]);
  });

  it("stops a retry that holds everyone's rows", async () => {
    const [ann, bob] = [newAddress(), newAddress()];
    smtp.answer(bob, 451, 1);
    const report = await reportOn(
      [
        [ann, 'apples'],
        [bob, 'bananas'],
      ],
      { mailTo: [ann, bob] },
    );
    const { id } = await admin.ok('POST', `/reports/auto-mail/${report.id}/run`);
    const { retryAt } = await deliveryWhen(admin, id, ['retrying']);
    await report.edit({ burstColumn: 'owner' });
    server.clock.advanceTo(retryAt);
    const stopped = await deliveryWhen(admin, id);
    expect(stopped.recipients[1]).toMatchObject({
      status: 'failed',
      error: expect.stringContaining('split differently'),
    });
    await resend(admin, stopped);
    expect(itemsOf(bob)).toEqual([['bananas']]);
  });

  it('lets only admins resend, if the outcome would tell who has rows', async () => {
    const [ann, bob] = [newAddress(), newAddress()];
    const report = await reportOn([[ann, 'apples']], { mailTo: [ann, bob] });
    const user = await newUser(admin);
    await grant(admin, user, 'auto_mail', report.id, 'execute');
    const first = await runNow(admin, report);
    await report.edit({ burstColumn: 'owner', skipWhenEmpty: true });
    const path = `/reports/deliveries/${first.id}/resend`;
    expect([(await user.post(path)).status, (await user.get(path)).status]).toEqual([403, 403]);
    await resend(admin, first);
    expect(await read(first, user)).toMatchObject({ canResend: false, reach: [] });
  });
});

describe('the rows of a resend', () => {
  it('are the stored ones while they will do, whatever became of the table and query', async () => {
    const [ann, bob] = [newAddress(), newAddress()];
    const fields = { mailTo: [ann, bob], burstColumn: 'owner' };
    const report = await reportOn(
      [
        [ann, 'apples'],
        [bob, 'bananas'],
      ],
      fields,
    );
    const first = await runNow(admin, report);
    report.add([ann, 'apricots']);
    await report.edit({ query: `${report.query} ORDER BY item DESC` });
    const toBob = await resend(admin, first, { recipients: [bob] });
    await resend(admin, toBob, { recipients: [ann] });
    await report.edit({ burstColumn: null });
    await resend(admin, first, { recipients: [ann] });
    expect(itemsOf(ann)).toEqual([['apples'], ['apples'], ['apples']]);
  });

  it('are queried again after a skip for want of rows', async () => {
    const ann = newAddress();
    const report = await reportOn([], { mailTo: [ann], skipWhenEmpty: true });
    const first = await runNow(admin, report);
    expect(first.status).toBe('skipped');
    report.add([ann, 'late apples']);
    expect(await resend(admin, first)).toMatchObject({ status: 'sent', rowCount: 1 });
    expect(itemsOf(ann)).toEqual([['late apples']]);
  });

  it('are queried again for the one address that had none', async () => {
    const [ann, bob] = [newAddress(), newAddress()];
    const fields = { mailTo: [ann, bob], burstColumn: 'owner', skipWhenEmpty: true };
    const report = await reportOn([[ann, 'apples']], fields);
    const first = await runNow(admin, report);
    report.add([bob, 'late bananas']);
    expect((await resend(admin, first, { recipients: [bob] })).status).toBe('sent');
    expect(itemsOf(bob)).toEqual([['late bananas']]);
  });

  it('are queried again for whoever got an empty mail, split or not', async () => {
    const [ann, bob, cy] = [newAddress(), newAddress(), newAddress()];
    const split = await reportOn([[ann, 'apples']], { mailTo: [ann, bob], burstColumn: 'owner' });
    const whole = await reportOn([], { mailTo: [cy] });
    for (const [report, address] of [
      [split, bob],
      [whole, cy],
    ]) {
      const first = await runNow(admin, report);
      report.add([address, 'late']);
      await resend(admin, first, { recipients: [address] });
      expect(itemsOf(address)).toEqual([[], ['late']]);
    }
  });

  it('are queried again if some matched nobody, unless the report is paused', async () => {
    const dee = newAddress();
    const rows = [
      [dee, 'dates'],
      ['dee@example.con', 'damsons'],
    ];
    const report = await reportOn(rows, { mailTo: [dee], burstColumn: 'owner' });
    const first = await runNow(admin, report);
    warehouse.prepare(`UPDATE items_${tables} SET owner = ?`).run(dee);
    expect((await resend(admin, first)).unmatchedRows).toBe(0);
    await report.edit({ isActive: false });
    await resend(admin, first);
    expect(itemsOf(dee)).toEqual([['dates'], ['dates', 'damsons'], ['dates']]);
  });

  it('tell only admins which address had none', async () => {
    const [ann, bob] = [newAddress(), newAddress()];
    const report = await reportOn([[ann, 'apples']], { mailTo: [ann, bob], burstColumn: 'owner' });
    const user = await newUser(admin);
    await grant(admin, user, 'auto_mail', report.id, 'execute');
    const path = `/reports/deliveries/${(await runNow(admin, report)).id}/resend`;
    const causes = async (by: Client) =>
      (await by.ok('GET', path)).recipients.map(({ queryCause }: any) => queryCause);
    expect(await causes(admin)).toEqual([null, 'empty']);
    expect(await causes(user)).toEqual(['empty', 'empty']);
  });
});

describe('a corrected address', () => {
  it('is owed the mail in place of the wrong one, and is named in its header', async () => {
    const [good, typo, mended] = [newAddress(), newAddress(), newAddress()];
    smtp.answer(typo, 550);
    const report = await reportOn([[good, 'apples']], { mailTo: [good, typo] });
    const first = await runNow(admin, report);
    report.add([good, 'apricots']);
    await report.edit({ mailTo: [good, mended] });
    expect(await failuresAfter(first)).toEqual([first.id]);

    const again = await resend(admin, first);
    expect(addressesOf(again)).toEqual([mended]);
    expect(itemsOf(mended)).toEqual([['apples']]);
    expect(smtp.messagesTo(mended)).toMatchObject([{ to: { text: mended } }]);
    expect(await failuresAfter(again)).toEqual([]);
    expect((await read(first)).reach).toEqual([
      { address: good, state: 'sent', deliveryId: first.id },
      { address: typo, state: 'removed', deliveryId: first.id },
      { address: mended, state: 'sent', deliveryId: again.id },
    ]);
  });

  it('gets the rows of a split report that went to nobody', async () => {
    const [typo, mended] = [newAddress(), newAddress()];
    const report = await reportOn([[mended, 'apples']], { mailTo: [typo], burstColumn: 'owner' });
    const first = await runNow(admin, report);
    await report.edit({ mailTo: [mended] });
    const again = await resend(admin, first, { recipients: [mended.toUpperCase()] });
    expect([first.unmatchedRows, again.unmatchedRows]).toEqual([1, 0]);
    expect(itemsOf(mended)).toEqual([['apples']]);
  });

  it('stays out of the headers once it is a blind copy', async () => {
    const [ann, shy] = [newAddress(), newAddress()];
    const report = await reportOn([], { mailTo: [ann, shy] });
    const first = await runNow(admin, report);
    await report.edit({ mailTo: [ann], mailBcc: [shy] });
    await resend(admin, first);
    const mail = smtp.messagesTo(shy)[1];
    expect(mail?.envelope.to).toEqual([ann, shy]);
    expect(mail?.raw.toString()).not.toContain(shy);
  });
});

describe('an address that joined the report since', () => {
  const HEADCOUNT = "SELECT 'all' AS owner, 'headcount' AS item";

  /** A delivery of a salary that reached `cfo`, and not a second address. */
  async function partial() {
    const [cfo, typo] = [newAddress(), newAddress()];
    smtp.answer(typo, 550);
    const report = await reportOn([['ceo', 'salary']], { mailTo: [cfo, typo] });
    return { cfo, report, first: await runNow(admin, report) };
  }

  it.each([1, 2])('revives no settled failure and gets no old rows (%i joined)', async (count) => {
    const { cfo, report, first } = await partial();
    const joined = Array.from({ length: count }, () => newAddress());
    await report.edit({ mailTo: [cfo], query: HEADCOUNT });
    await report.edit({ mailTo: [cfo, joined[0]], mailBcc: joined.slice(1) });
    expect(await failuresAfter(first)).toEqual([]);
    expect(await statesOf(first)).toMatchObject({ [joined[0]]: 'new' });
    expect(await planned(first, 'isNew')).toEqual(joined);
    expect(await planned(first, 'isSuggested')).toEqual([cfo]);
    expect(addressesOf(await resend(admin, first))).toEqual([cfo]);

    await resend(admin, first, { recipients: joined });
    expect(joined.map(itemsOf)).toEqual(joined.map(() => [['headcount']]));
    expect(await planned(first, 'isNew')).toEqual(joined);
  });

  it('must be chosen, even as a correction, once the query has changed', async () => {
    const { cfo, report, first } = await partial();
    const mended = newAddress();
    await report.edit({ mailTo: [cfo, mended], query: HEADCOUNT });
    const toCfo = await resend(admin, first);
    expect(addressesOf(toCfo)).toEqual([cfo]);
    expect((await planOf(toCfo)).recipients[1]).toMatchObject({
      state: 'owed',
      queryCause: 'query_changed',
    });
    await resend(admin, toCfo, { recipients: [mended] });
    expect(itemsOf(mended)).toEqual([['headcount']]);
  });

  it('keeps the failure on the dashboard while it may be the correction', async () => {
    const { cfo, report, first } = await partial();
    const [fixed, other] = [newAddress(), newAddress()];
    await report.edit({ mailTo: [cfo, fixed, other] });
    expect(await planned(first, 'isSuggested')).toEqual([]);
    const toOther = await resend(admin, first, { recipients: [other] });
    expect(await failuresAfter(toOther)).toEqual([first.id]);
    expect(await statesOf(first)).toMatchObject({ [fixed]: 'maybe_owed', [other]: 'sent' });
    expect(await planned(first, 'isSuggested')).toEqual([]);
    expect(await planned(first, 'isDefault')).toEqual([cfo]);

    expect(await failuresAfter(await resend(admin, first, { recipients: [fixed] }))).toEqual([]);
  });

  it('may be the correction if it joined before the wrong address left', async () => {
    const { cfo, report, first } = await partial();
    const fixed = newAddress();
    await report.edit({ mailCc: [fixed] });
    await report.edit({ mailTo: [cfo] });
    expect(await failuresAfter(first)).toEqual([first.id]);
    expect(await statesOf(first)).toMatchObject({ [fixed]: 'maybe_owed' });
  });

  it('is told from a correction, which can itself be corrected', async () => {
    const { cfo, report, first } = await partial();
    const [intern, slip, fixed] = [newAddress(), newAddress(), newAddress()];
    await report.edit({ mailBcc: [intern] });
    await report.edit({ mailTo: [cfo, slip] });
    await report.edit({ mailTo: [cfo, fixed] });
    const again = await resend(admin, first);
    expect(addressesOf(again)).toEqual([fixed]);
    expect(await failuresAfter(again)).toEqual([]);
    expect(await statesOf(first)).toMatchObject({ [intern]: 'new', [fixed]: 'sent' });
  });
});

describe('a partial failure', () => {
  it('stays on the dashboard until everyone has the mail, and links to its resends', async () => {
    const [ann, bob, cy] = [newAddress(), newAddress(), newAddress()];
    smtp.answer(bob, 550, 1);
    smtp.answer(cy, 550, 2);
    const first = await runNow(admin, await reportOn([], { mailTo: [ann, bob, cy] }));
    const toBob = await resend(admin, first, { recipients: [bob] });
    expect(await failuresAfter(toBob)).toEqual([first.id]);

    expect(await planned(toBob, 'isDefault')).toEqual([bob]);
    expect(await planned(toBob, 'isSuggested')).toEqual([cy]);
    const refused = await resend(admin, toBob, { recipients: [cy] });
    expect(await failuresAfter(refused)).toEqual([refused.id]);
    expect((await read(first)).reach).toEqual([
      { address: ann, state: 'sent', deliveryId: first.id },
      { address: bob, state: 'sent', deliveryId: toBob.id },
      { address: cy, state: 'owed', deliveryId: refused.id },
    ]);

    const last = await resend(admin, first);
    expect(await failuresAfter(last)).toEqual([]);
    expect([ann, bob, cy].map((each) => smtp.messagesTo(each).length)).toEqual([1, 1, 1]);
    const shown = await read(first);
    expect(shown.status).toBe('partial');
    expect(shown.resends).toMatchObject([
      { id: toBob.id, status: 'sent', requestedBy: 'admin' },
      { id: refused.id, status: 'failed' },
      { id: last.id, status: 'sent' },
    ]);
    expect((await read(toBob)).resends).toMatchObject([{ id: refused.id }]);
    const filter = { reportId: first.reportId, trigger: 'manual' };
    expect((await admin.list('/reports/deliveries', { filter })).deliveries).toEqual([shown]);
  });

  it('leaves the dashboard when the refused address leaves the report', async () => {
    const [ann, gone] = [newAddress(), newAddress()];
    smtp.answer(gone, 550);
    const report = await reportOn([], { mailTo: [ann, gone] });
    const first = await runNow(admin, report);
    await report.edit({ mailTo: [ann] });
    expect(await failuresAfter(first)).toEqual([]);
  });
});

describe('a confirmed resend', () => {
  it('is refused if the report changed, or someone else resent, since it was shown', async () => {
    const [ann, bob] = [newAddress(), newAddress()];
    smtp.answer(bob, 550, 1);
    const report = await reportOn([[ann, 'apples']], { mailTo: [ann, bob] });
    const first = await runNow(admin, report);
    const send = async (body: object) =>
      (await admin.post(`/reports/deliveries/${first.id}/resend`, body)).body.code;

    const shown = await planOf(first);
    expect(shown.recipients).toMatchObject([
      { address: ann, state: 'sent', isDefault: false, queryCause: null },
      { address: bob, state: 'owed', isDefault: true, queryCause: null },
    ]);
    await resend(admin, first, { confirm: shown.confirm });
    expect(await send({ confirm: shown.confirm })).toBe('changed_since_check');

    const { confirm, version } = await planOf(first);
    await report.edit({ burstColumn: 'owner' });
    expect(await send({ confirm })).toBe('changed_since_check');
    expect(await send({ version })).toBe('stale_version');
    expect([ann, bob].map((each) => smtp.messagesTo(each).length)).toEqual([1, 1]);
  });
});
