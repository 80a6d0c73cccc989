import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { type Client, grant, newUser } from '../harness/client.ts';
import {
  csvOf,
  deliveryWhen,
  newAddress,
  newAutoMail,
  noticeOf,
  PATIENTLY,
  resend,
  runNow,
} from '../harness/mail.ts';
import { MARCH } from '../harness/reports.ts';
import { type Server, startServer } from '../harness/server.ts';
import { freePort } from '../stack/ports.ts';
import { type Smtp, startSmtp } from '../stack/smtp.ts';

const OWNER = 'owner@example.com';
const MAX_MAIL_BYTES = 200_000;

let smtp: Smtp;
let server: Server;
let admin: Client;

beforeAll(async () => {
  smtp = await startSmtp({ size: MAX_MAIL_BYTES });
  server = await startServer({
    env: { SMTP_URL: smtp.url, ADMIN_EMAIL: OWNER, MAX_MAIL_BYTES: String(MAX_MAIL_BYTES) },
  });
  admin = await server.admin();
});

afterAll(async () => {
  await server?.stop();
  await smtp?.stop();
});

async function start(report: any, by = admin): Promise<string> {
  return (await by.ok('POST', `/reports/auto-mail/${report.id}/run`, MARCH)).id;
}

async function userWith(level: string, report: any): Promise<Client> {
  const user = await newUser(admin);
  await grant(admin, user, 'auto_mail', report.id, level);
  return user;
}

function statuses({ recipients }: any): string[] {
  return recipients.map(({ status }: any) => status);
}

/** Rows of 100 bytes each as CSV. */
function rowsOf(count: number): string {
  return `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${count})
    SELECT 'x' || hex(randomblob(48)) || 'x' AS noise FROM n`;
}

describe('deliveries', () => {
  it('retries only the deferred recipient, with the same mail, and ends partial', async () => {
    const [good, refused, deferred] = [newAddress(), newAddress(), newAddress()];
    smtp.answer(refused, 550);
    smtp.answer(deferred, 451, 1);
    const report = await newAutoMail(admin, {
      mailTo: [good, refused, deferred],
      query: rowsOf(3),
    });
    const id = await start(report);
    const waiting = await deliveryWhen(admin, id, ['retrying']);
    expect(statuses(waiting)).toEqual(['sent', 'failed', 'retrying']);
    expect((await admin.post(`/reports/deliveries/${id}/resend`)).status).toBe(409);

    server.clock.advanceTo(waiting.retryAt);
    const delivery = await deliveryWhen(admin, id);
    expect(delivery.status).toBe('partial');
    expect(statuses(delivery)).toEqual(['sent', 'failed', 'sent']);
    expect(delivery.recipients[1].error).toContain('550');
    const [first, second, ...others] = [...smtp.messagesTo(good), ...smtp.messagesTo(deferred)];
    expect(others).toEqual([]);
    expect(second?.envelope.to).toEqual([deferred]);
    expect(second?.messageId).toBe(first?.messageId);
    expect(csvOf(first)).toHaveLength(4);
    expect(csvOf(second)).toEqual(csvOf(first));
    expect((await noticeOf(smtp, OWNER, delivery)).text).toContain(`${refused}: 550`);

    smtp.answer(refused, 250);
    await admin.ok('PUT', `/reports/auto-mail/${report.id}`, { query: 'SELECT 2 AS two' });
    expect(await resend(admin, delivery)).toMatchObject({
      status: 'sent',
      resendOf: id,
      recipients: [{ address: refused }],
    });
    expect(csvOf(smtp.messagesTo(refused)[0])).toEqual(csvOf(first));
    expect(smtp.messagesTo(good)).toHaveLength(1);
  });

  it('sends no retry to a recipient who was removed, or for a report that was deleted', async () => {
    const [stays, removed, orphan] = [newAddress(), newAddress(), newAddress()];
    for (const address of [removed, orphan]) smtp.answer(address, 451, 1);
    const edited = await newAutoMail(admin, { mailTo: [stays, removed] });
    const deleted = await newAutoMail(admin, { mailTo: [orphan] });
    const ids = [await start(edited), await start(deleted)];
    const waiting = await Promise.all(ids.map((id) => deliveryWhen(admin, id, ['retrying'])));
    await admin.ok('PUT', `/reports/auto-mail/${edited.id}`, { mailTo: [stays] });
    await admin.ok('DELETE', `/reports/auto-mail/${deleted.id}`);

    for (const { retryAt } of waiting) server.clock.advanceTo(retryAt);
    const [first, second] = await Promise.all(ids.map((id) => deliveryWhen(admin, id)));
    expect(statuses(first)).toEqual(['sent', 'skipped']);
    expect(second).toMatchObject({
      status: 'skipped',
      canResend: false,
      recipients: [{ error: 'The report was deleted' }],
    });
    expect([...smtp.messagesTo(removed), ...smtp.messagesTo(orphan)]).toEqual([]);
    const again = await admin.post(`/reports/deliveries/${first.id}/resend`, {
      recipients: [removed],
    });
    expect(again.status).toBe(400);
  });

  it('composes the mail, hides the blind copy, and tells whoever asked', async () => {
    const [to, cc, bcc] = [newAddress(), newAddress(), newAddress()];
    const report = await newAutoMail(admin, {
      name: 'Sales / Süd',
      query: `SELECT '<b>Müller & Co</b>' AS customer, :start_date AS day, :region AS region`,
      parameters: [{ name: 'region', type: 'text', default: 'South' }],
      mailTo: [to],
      mailCc: [cc],
      mailBcc: [bcc],
      mailSubject: '{{report_name}}: {{start_date}} to {{ end_date }}',
      mailBody: '<i>{{row_count}}</i> rows {{unknown}}',
    });
    const user = await userWith('execute', report);
    const delivery = await runNow(user, report);
    expect(delivery).toMatchObject({ status: 'sent', trigger: 'manual', rowCount: 1, ...MARCH });

    const [mail] = smtp.messagesTo(bcc);
    expect(mail?.envelope).toEqual({ from: 'reports@example.com', to: [to, cc, bcc] });
    expect(mail?.raw.toString()).not.toContain(bcc);
    expect(mail).toMatchObject({
      subject: 'Sales / Süd: 2025-03-01 to 2025-03-31',
      to: { text: to },
      cc: { text: cc },
    });
    expect(mail?.text).toContain('<i>1</i> rows {{unknown}}');
    expect(mail?.html).toContain('&lt;b&gt;Müller &amp; Co&lt;/b&gt;');
    expect(mail?.html).not.toMatch(/<[bi]>/);
    expect(csvOf(mail)).toEqual(['customer,day,region', '<b>Müller & Co</b>,2025-03-01,South']);
    expect(mail?.attachments.map(({ filename }) => filename)).toEqual([
      'Sales_Süd_2025-03-01_to_2025-03-31.csv',
      'Sales_Süd_2025-03-01_to_2025-03-31.xlsx',
    ]);
    expect((await user.get(delivery.downloadUrl)).bytes).toEqual(mail?.attachments[0]?.content);
    expect((await user.get(delivery.excelUrl)).bytes).toEqual(mail?.attachments[1]?.content);
    expect((await user.ok('GET', `/reports/deliveries/${delivery.id}/rows`)).total).toBe(1);
    const downloads = () =>
      admin.list('/audit/events', { filter: { type: 'FileDownloaded', resourceId: report.id } });
    await vi.waitFor(async () => expect((await downloads()).total).toBe(3), PATIENTLY);

    const notice = await noticeOf(smtp, user.user.email, delivery);
    expect(notice.attachments).toEqual([]);
    expect(notice.text).not.toContain('Müller');
  });

  it('keeps to the grants, the Idempotency-Key and the pause', async () => {
    const report = await newAutoMail(admin);
    const path = `/reports/auto-mail/${report.id}`;
    const [reader, stranger] = [await userWith('read', report), await newUser(admin)];
    const key = { 'idempotency-key': report.id };
    const { body: first } = await admin.post(`${path}/run`, {}, key);
    await deliveryWhen(admin, first.id);
    await admin.ok('POST', `${path}/pause`);
    expect((await admin.post(`${path}/run`, {}, key)).body.id).toBe(first.id);
    expect((await admin.post(`${path}/run`, MARCH, key)).status).toBe(409);
    expect((await admin.post(`${path}/run`)).body.code).toBe('inactive');
    expect(smtp.messagesTo(report.mailTo[0])).toHaveLength(1);

    const delivery = `/reports/deliveries/${first.id}`;
    expect((await reader.list('/reports/deliveries')).deliveries).toMatchObject([
      { id: first.id, canResend: false },
    ]);
    expect((await reader.post(`${path}/test`)).status).toBe(403);
    expect((await reader.post(`${delivery}/resend`)).status).toBe(403);
    expect((await stranger.list('/reports/deliveries')).total).toBe(0);
    for (const part of ['', '/rows', '/download'])
      expect((await stranger.get(delivery + part)).status).toBe(404);
    expect((await admin.post(`${delivery}/resend`, { recipients: [newAddress()] })).status).toBe(
      400,
    );
  });

  it('fails at once on a SQL error, tells the owner, and resends the mended query', async () => {
    const report = await newAutoMail(admin, { query: 'SELECT * FROM nowhere' });
    const delivery = await runNow(await userWith('execute', report), report);
    expect(delivery).toMatchObject({
      status: 'failed',
      error: 'Query execution failed',
      downloadUrl: null,
    });
    expect(delivery.errorDetail).toContain('nowhere');
    expect((await noticeOf(smtp, OWNER, delivery)).text).toContain('nowhere');
    expect(smtp.messagesTo(report.mailTo[0])).toEqual([]);

    await admin.ok('PUT', `/reports/auto-mail/${report.id}`, { query: 'SELECT :end_date AS day' });
    expect((await resend(admin, delivery)).status).toBe('sent');
    expect(csvOf(smtp.messagesTo(report.mailTo[0])[0])).toEqual(['day', '2025-03-31']);
  });

  it('tells the admins of a failure once the owner has left', async () => {
    const owner = await newUser(admin, { role: 'admin' });
    const report = await newAutoMail(owner, { query: 'SELECT * FROM nowhere' });
    await admin.ok('PUT', `/admin/users/${owner.user.id}`, { isActive: false });
    const delivery = await runNow(await userWith('execute', report), report);
    expect((await noticeOf(smtp, OWNER, delivery)).subject).toContain('Delivery failed');
    expect(
      smtp.messagesTo(owner.user.email).filter(({ text }) => text?.includes(delivery.id)),
    ).toEqual([]);
  });

  it('retries when the database cannot be reached', async () => {
    const url = `postgres://reports@127.0.0.1:${await freePort()}/sales`;
    const source = await admin.ok('POST', '/admin/data-sources', { name: 'Away', url });
    const id = await start(await newAutoMail(admin, { dataSourceId: source.id }));
    const delivery = await deliveryWhen(admin, id, ['retrying']);
    expect(delivery).toMatchObject({
      error: 'The database could not be reached',
      finishedAt: null,
    });
  });

  it('skips an empty result if asked to, but not in a test', async () => {
    const report = await newAutoMail(admin, {
      query: 'SELECT 1 AS one WHERE 0',
      skipWhenEmpty: true,
      attachments: [],
    });
    expect(await runNow(admin, report)).toMatchObject({ status: 'skipped', rowCount: 0 });
    const tester = await userWith('execute', report);
    await deliveryWhen(
      tester,
      (await tester.ok('POST', `/reports/auto-mail/${report.id}/test`)).id,
    );
    expect(smtp.messagesTo(tester.user.email)).toMatchObject([
      { subject: `[Test] ${report.name}`, attachments: [] },
    ]);
    expect(smtp.messagesTo(report.mailTo[0])).toEqual([]);
    await admin.ok('POST', `/reports/auto-mail/${report.id}/pause`);
    expect((await admin.ok('GET', `/reports/auto-mail/${report.id}`)).lastStatus).toBe('skipped');
  });

  it('judges the size on the encoded mail, and links to what is too large', async () => {
    const fits = await newAutoMail(admin, { query: rowsOf(1300), attachments: ['csv'] });
    const tooLarge = await newAutoMail(admin, { query: rowsOf(1500), attachments: ['csv'] });
    await runNow(admin, fits);
    expect(csvOf(smtp.messagesTo(fits.mailTo[0])[0])).toHaveLength(1301);

    const delivery = await runNow(admin, tooLarge);
    const [mail] = smtp.messagesTo(tooLarge.mailTo[0]);
    expect(mail?.attachments).toEqual([]);
    expect(mail?.text).toContain('too large');
    expect(mail?.text).toContain(`${server.url}/auto-mail/deliveries/${delivery.id}`);
    expect((await admin.get(delivery.downloadUrl)).bytes.length).toBeLessThan(MAX_MAIL_BYTES);
  });

  it('gives each address of a burst its own rows, and shows them to admins only', async () => {
    const [ann, bob, idle] = [newAddress('ann'), newAddress('bob'), newAddress('idle')];
    const query = `SELECT column1 AS owner, column2 AS item FROM (VALUES ('${ann}', 'apples'),
      ('${ann.toUpperCase()}', 'apricots'), ('${bob}', 'bananas'), ('x@example.com', 'quinces'), (NULL, 'quinces'))`;
    const report = await newAutoMail(admin, {
      query,
      mailTo: [ann, bob, idle],
      mailSubject: '{{row_count}} rows',
      burstColumn: 'owner',
      skipWhenEmpty: true,
    });
    const user = await userWith('execute', report);
    const veiled = await runNow(user, report);
    const delivery = await deliveryWhen(admin, veiled.id);
    expect(delivery).toMatchObject({ status: 'sent', rowCount: 5, unmatchedRows: 2 });
    expect(statuses(delivery)).toEqual(['sent', 'sent', 'skipped']);
    const again = await resend(admin, delivery, { recipients: [bob] });
    const test = await deliveryWhen(
      user,
      (await user.ok('POST', `/reports/auto-mail/${report.id}/test`)).id,
    );

    expect(smtp.messagesTo(ann)).toMatchObject([{ subject: '2 rows', to: { text: ann } }]);
    expect(smtp.messagesTo(bob)).toHaveLength(2);
    for (const mail of smtp.messagesTo(bob)) {
      expect(csvOf(mail)).toEqual(['owner,item', `${bob},bananas`]);
      expect(`${mail.text}${mail.html}${mail.raw}`).not.toMatch(/apples|quinces|ann-|idle-|5 rows/);
    }
    const tested = smtp
      .messagesTo(user.user.email)
      .find(({ subject }) => subject === '[Test] 0 rows');
    expect(csvOf(tested)).toEqual(['owner,item']);
    const share = await admin.get(`${delivery.excelUrl}&recipient=${bob}`);
    expect(share.bytes).toEqual(smtp.messagesTo(bob)[0]?.attachments[1]?.content);

    const { deliveries: listed } = await user.list('/reports/deliveries');
    expect(listed.map(({ id }: any) => id)).toContain(again.id);
    for (const each of [veiled, test, ...listed]) {
      expect(each).toMatchObject({
        rowCount: null,
        unmatchedRows: null,
        downloadUrl: null,
        excelUrl: null,
      });
      for (const part of ['rows', 'download'])
        expect((await user.get(`/reports/deliveries/${each.id}/${part}`)).status).toBe(403);
    }
  });

  it('warns each address of a burst about its own rows alone', async () => {
    const [ann, bob, cy] = [newAddress('ann'), newAddress('bob'), newAddress('cy')];
    const query = `SELECT column1 AS owner, column2 AS card FROM (VALUES ('${ann}', 4000123412341237),
      ('${bob}', 4000123412341238), ('${bob}', 4000123412341239), ('${cy}', 7))`;
    const fields = { query, mailTo: [ann, bob, cy], burstColumn: 'owner' };
    const delivery = await runNow(admin, await newAutoMail(admin, fields));
    expect(delivery.warnings).toEqual([expect.stringContaining('"card" has 3 values')]);
    const warned = (to: string) => smtp.messagesTo(to)[0].text?.match(/"card" has \d values?/g);
    expect([ann, bob, cy].map(warned)).toEqual([
      ['"card" has 1 value'],
      ['"card" has 2 values'],
      null,
    ]);
  });

  it('tells only admins who had no rows in a burst', async () => {
    const [busy, idle] = [newAddress('busy'), newAddress('idle')];
    const fields = {
      query: `SELECT '${busy}' AS owner`,
      mailTo: [busy, idle],
      burstColumn: 'owner',
    };
    const report = await newAutoMail(admin, { ...fields, skipWhenEmpty: true });
    const user = await userWith('execute', report);
    const veiled = await runNow(user, report);
    expect(veiled).toMatchObject({ status: 'sent', recipients: [], canResend: false });
    expect((await noticeOf(smtp, user.user.email, veiled)).text).not.toContain('1 recipient');
    const probe = await user.post(`/reports/deliveries/${veiled.id}/resend`, {
      recipients: [idle],
    });
    expect(probe.status).toBe(403);

    // Whoever had no rows is not owed a mail, so this goes to all.
    expect(statuses(await resend(admin, veiled))).toEqual(['sent', 'skipped']);
    const listed = async (filter = {}) =>
      (await user.list('/reports/deliveries', { filter })).deliveries;
    expect(await listed()).toMatchObject([{ recipients: [] }, { recipients: [] }]);
    expect(await listed({ q: busy, trigger: 'resend' })).toEqual([]);

    await admin.ok('PUT', `/reports/auto-mail/${report.id}`, { skipWhenEmpty: false });
    expect(statuses(await runNow(user, report))).toEqual(['sent', 'sent']);
    expect((await deliveryWhen(user, veiled.id)).recipients).toEqual([]);
  });

  it("takes a run's parameters, and keeps them for a resend that must query again", async () => {
    const declared = (unit: string) => [
      { name: 'region', type: 'text', default: 'North' },
      { name: 'unit', type: 'text', default: unit },
    ];
    const report = await newAutoMail(admin, { query: 'SELECT nope', parameters: declared('kg') });
    const path = `/reports/auto-mail/${report.id}`;
    expect((await admin.post(`${path}/run`, { parameters: { other: 1 } })).status).toBe(400);
    const { id } = await admin.ok('POST', `${path}/run`, { parameters: { region: 'South' } });
    const failed = await deliveryWhen(admin, id, ['failed']);
    expect(failed.parameters).toEqual({ region: 'South', unit: 'kg' });

    const query = 'SELECT :region AS region, :unit AS unit';
    await admin.ok('PUT', path, { query, parameters: declared('t') });
    await resend(admin, failed);
    expect(csvOf(smtp.messagesTo(report.mailTo[0])[0])).toEqual(['region,unit', 'South,t']);
  });

  it('holds only a bounded page of huge rows, for the grid and for the mail', async () => {
    const query = `SELECT printf('%.7000000c', column1) AS wide FROM (VALUES ('a'), ('b'), ('c'))`;
    const report = await newAutoMail(admin, { query, attachments: [] });
    const rows = `/reports/deliveries/${(await runNow(admin, report)).id}/rows`;
    expect(smtp.messagesTo(report.mailTo[0])[0]?.text).toContain('The first 2 are shown');
    expect(await admin.get(rows)).toMatchObject({
      status: 413,
      body: { message: expect.stringContaining('16 MB') },
    });
    const { body, headers } = await admin.get(`${rows}?range=[1,2]`);
    expect(body.rows.map(([cell]: string[]) => `${cell.length} ${cell[0]}`)).toEqual([
      '7000000 b',
      '7000000 c',
    ]);
    expect(headers.get('content-range')).toBe('rows 1-2/3');
  });

  it('sends nothing of a burst whose column is missing', async () => {
    const report = await newAutoMail(admin, { query: 'SELECT 1 AS secret', burstColumn: 'owner' });
    const user = await userWith('execute', report);
    const veiled = await runNow(user, report);
    expect(veiled).toMatchObject({ status: 'failed', errorDetail: null });
    expect((await deliveryWhen(admin, veiled.id)).errorDetail).toContain('no column "owner"');
    expect((await noticeOf(smtp, user.user.email, veiled)).text).not.toContain('secret');
    expect(smtp.messagesTo(report.mailTo[0])).toEqual([]);
  });

  it("answers a test mail with the server's words", async () => {
    const to = newAddress();
    smtp.answer(to, 550, 1);
    expect(await admin.ok('POST', '/admin/test-mail', { to })).toMatchObject({
      status: 'failed',
      error: expect.stringContaining('550'),
    });
    const send = () => admin.post('/admin/test-mail', { to }, { 'idempotency-key': to });
    expect([(await send()).body.status, (await send()).body.status]).toEqual(['sent', 'sent']);
    expect(smtp.messagesTo(to)).toHaveLength(1);
  });
});

describe('with other settings', { timeout: 120_000 }, () => {
  it('keeps paced mail in the outbox, and checks the domains again when sending', async () => {
    const [first, second] = [newAddress(), newAddress()];
    const report = await newAutoMail(admin, {
      query: `SELECT '${first}' AS owner`,
      mailTo: [first, second, 'someone@example.org'],
      burstColumn: 'owner',
    });
    await server.halt();
    await server.resume({
      SMTP_URL: undefined,
      MAIL_ALLOWED_DOMAINS: 'example.com',
      MAIL_PER_MINUTE: '120',
      MAX_CONCURRENT_QUERIES: '1',
    });
    const delivery = await runNow(admin, report);
    expect(statuses(delivery)).toEqual(['sent', 'sent', 'failed']);
    expect(delivery.recipients[2].error).toContain('MAIL_ALLOWED_DOMAINS');

    const { messages } = await admin.list('/admin/outbox');
    const [later, earlier] = messages.filter(({ subject }: any) => subject === report.name);
    expect([earlier.to, later.to]).toEqual([[first], [second]]);
    expect(Date.parse(later.createdAt) - Date.parse(earlier.createdAt)).toBeGreaterThan(250);
    const search = { filter: { q: `${report.name} example.com` }, sort: ['createdAt', 'ASC'] };
    const found = await admin.list('/admin/outbox', { ...search, range: [1, 1] });
    expect(found).toEqual({ messages: [later], total: 2 });
    expect(await admin.ok('GET', `/admin/outbox/${earlier.id}`)).toEqual(earlier);
    expect((await admin.get(earlier.attachments[0].downloadUrl)).bytes.toString()).toContain(first);
    expect((await (await newUser(admin)).get('/admin/outbox')).status).toBe(403);
    expect(await admin.ok('POST', '/admin/test-mail')).toEqual({
      status: 'outbox',
      to: OWNER,
      error: null,
    });
  });

  it('runs the query again for a resend whose result was cleaned up', async () => {
    const delivery = await runNow(admin, await newAutoMail(admin));
    rmSync(join(server.dataDir, 'files', 'results', 'deliveries'), { recursive: true });
    expect((await admin.get(delivery.downloadUrl)).body.code).toBe('file_expired');
    const again = await resend(admin, delivery);
    expect((await admin.get(again.downloadUrl)).bytes.toString()).toContain('one\r\n1');
  });

  it("lets one user's endless queries hold up no other mail, nor their own resend", async () => {
    const query =
      'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n';
    const [endless, quick] = [await newAutoMail(admin, { query }), await newAutoMail(admin)];
    const user = await userWith('execute', endless);
    await grant(admin, user, 'auto_mail', quick.id, 'execute');
    // More than a mailer takes in hand for one slot.
    const ids = await Promise.all([1, 2, 3, 4, 5].map(() => start(endless, user)));
    const delivery = await runNow(admin, quick);
    expect(delivery.status).toBe('sent');
    expect((await resend(user, delivery)).status).toBe('sent');
    for (const id of ids) await deliveryWhen(user, id, ['queued', 'running']);
  });
});
