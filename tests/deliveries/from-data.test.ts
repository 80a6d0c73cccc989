import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { type Client, grant, newUser, withQuery } from '../harness/client.ts';
import {
  autoMailFields,
  csvOf,
  deliveryWhen,
  newAutoMail,
  noticeOf,
  PATIENTLY,
  resend,
  runNow,
} from '../harness/mail.ts';
import { csvRows, MARCH } from '../harness/reports.ts';
import { type Server, startServer } from '../harness/server.ts';
import { type Smtp, startSmtp } from '../stack/smtp.ts';
import { logText, newTable } from './helpers.ts';

let smtp: Smtp;
let server: Server;
let admin: Client;
let holdMail: ((to: string[]) => Promise<void> | undefined) | undefined;

beforeAll(async () => {
  smtp = await startSmtp({ onMessage: ({ envelope }) => holdMail?.(envelope.to) });
  const env = {
    SMTP_URL: smtp.url,
    ADMIN_EMAIL: 'admin@example.com',
    MAIL_ALLOWED_DOMAINS: 'example.com,customers.example',
    MAX_BURST_MAILS: '70',
    MAX_PDF_ROWS: '2',
    MAX_CONCURRENT_QUERIES: '1',
  };
  server = await startServer({ env });
  admin = await server.admin();
});
afterAll(() => Promise.all([server?.stop(), smtp?.stop()]));

const FROM_DATA = { mailTo: [], burstRecipients: 'data', burstColumn: 'email' };

async function newStatements(rowsOf: (at: (name: string) => string) => unknown[][], fields = {}) {
  const tag = randomUUID().slice(0, 8);
  const at = (name: string) => `${name}.${tag}@customers.example`;
  const table = newTable(server, ['customer', 'email', 'rep', 'amount'], rowsOf(at));
  const columns = [
    { name: 'email', hidden: true },
    { name: 'rep', hidden: true },
    { name: 'amount', total: 'sum', format: '0.00' },
  ];
  const report = await newAutoMail(admin, {
    ...FROM_DATA,
    query: undefined,
    sections: [{ query: `SELECT * FROM ${table.name}`, columns }],
    burstKeyColumn: 'customer',
    burstCcColumn: 'rep',
    mailFormat: 'markdown',
    mailSubject: 'Statement for {{row.customer}}',
    fileName: '{{row.customer}} {{period}}',
    attachments: ['csv'],
    ...fields,
  });
  return { report, table, at, tag, path: `/reports/auto-mail/${report.id}` };
}

const usual = (at) => [
  ['Acme', `${at('ann')}; Al <${at('al')}>`, at('rep'), 10.5],
  ['Birch', at('bo'), null, 7000],
  ['Acme', `${at('al')}, ${at('ann')}`, at('rep'), 20],
  ['Birch Two', at('bo'), null, 90],
];

const recipientsOf = (by: Client, { id }, query = {}) =>
  by.ok('GET', withQuery(`/reports/deliveries/${id}/recipients`, query));
const failures = async () =>
  (await admin.ok('GET', '/dashboard')).failedDeliveries.map(({ reportId }) => reportId);

it('sends each key one mail with its own rows, subject, file name, copy and total', async () => {
  const { report, at, tag } = await newStatements(usual);
  const delivery = await runNow(admin, report);
  const counts = { mails: 3, recipients: 5, sent: 5, outbox: 0, failed: 0 };
  expect(delivery).toMatchObject({
    status: 'sent',
    fromData: true,
    recipients: [],
    counts,
    unmatchedRows: 0,
  });

  const [mail] = smtp.messagesTo(at('rep'));
  expect(mail.envelope.to).toEqual([at('ann'), at('al'), at('rep')]);
  expect([mail.subject, mail.attachments[0].filename]).toEqual([
    'Statement for Acme',
    'Acme March 2025.csv',
  ]);
  expect([mail.to, mail.cc].map((each: any) => each.text)).toEqual([
    `${at('ann')}, ${at('al')}`,
    at('rep'),
  ]);
  expect(csvOf(mail)).toEqual(['customer,amount', 'Acme,10.5', 'Acme,20']);
  expect(mail.text).toContain('30.50');
  expect(mail.raw.toString()).not.toMatch(/Birch|7000/);
  expect(
    smtp
      .messagesTo(at('bo'))
      .map(({ subject }) => subject)
      .sort(),
  ).toEqual(['Statement for Birch', 'Statement for Birch Two']);

  const page = await recipientsOf(admin, delivery, { range: [1, 2] });
  expect(page).toMatchObject({
    total: 5,
    recipients: [{ address: at('al'), key: 'Acme', status: 'sent', rowCount: 2 }, { isCopy: true }],
  });
  const download = (query) =>
    admin.send('GET', withQuery(`/reports/deliveries/${delivery.id}/download`, query));
  expect(csvRows((await download({ mail: '2' })).bytes).slice(1)).toEqual([['Birch Two', '90']]);
  expect(csvRows((await download({ recipient: 'Birch' })).bytes).slice(1)).toEqual([
    ['Birch', '7000'],
  ]);
  expect((await download({ recipient: at('bo') })).body.message).toContain('several mails');
  expect(logText(server) + server.output()).not.toMatch(new RegExp(`${tag}|Acme|Birch`));
});

it('tells the owner of rows that reach nobody, and resends to those who were mended in the data', async () => {
  const rows = (at, cy: string, dee: string) => [
    ['Acme', at('ann'), null, 1],
    ['Cedar', cy, null, 2],
    ['Dune', at('dee'), null, 3],
    ['Dune', dee, null, 4],
  ];
  const { report, table, at } = await newStatements((at) => rows(at, 'unknown', at('other')));
  const first = await runNow(admin, report);
  expect(first).toMatchObject({ status: 'sent', unmatchedRows: 3, counts: { mails: 1 } });
  expect((await noticeOf(smtp, admin.user.email, first)).text).toContain(
    '3 rows matched no recipient',
  );
  expect(
    (await admin.ok('GET', `/reports/deliveries/${first.id}/unmatched`)).unmatched,
  ).toMatchObject([
    { key: 'Cedar', cause: 'invalid_address', values: ['unknown'], rowCount: 1 },
    { key: 'Dune', cause: 'addresses_differ', values: [at('dee'), at('other')], rowCount: 2 },
  ]);

  const file = await admin.send('GET', `/reports/deliveries/${first.id}/unmatched/download`);
  expect(csvRows(file.bytes)[1]).toEqual(['Cedar', 'The address is not valid', 'unknown', '', '1']);

  table.fill(rows(at, at('cy'), at('dee')));
  const second = await resend(admin, first);
  expect(second).toMatchObject({ status: 'sent', unmatchedRows: 0, counts: { mails: 2, sent: 2 } });
  expect(['ann', 'cy', 'dee', 'other'].map((name) => smtp.messagesTo(at(name)).length)).toEqual([
    1, 1, 1, 0,
  ]);
  const again = await admin.send('POST', `/reports/deliveries/${first.id}/resend`, {});
  expect([again.status, again.body.code]).toEqual([409, 'no_recipients']);
  // A spare copy from the older rows changes nothing.
  const spare = await resend(admin, first, { recipients: [at('ann')] });
  expect(spare.overall).toEqual({ deliveryId: second.id, owed: 0, hasUnmatchedRows: false });
});

it('retries and resends only to those who lack the mail, with the rows that were stored', async () => {
  const { report, table, at, tag, path } = await newStatements(usual);
  smtp.answer(at('al'), 550);
  smtp.answer(at('rep'), 451, 1);
  const { id } = await admin.ok('POST', `${path}/run`, MARCH);
  server.clock.advanceTo((await deliveryWhen(admin, id, ['retrying'])).retryAt);
  const first = await deliveryWhen(admin, id);
  expect(first).toMatchObject({
    status: 'partial',
    error: 'The mail did not reach 1 of 5 recipients',
    counts: { sent: 4, failed: 1 },
  });
  expect(smtp.messagesTo(at('rep'))[0].messageId).toBe(smtp.messagesTo(at('ann'))[0].messageId);
  const failed = { filter: { status: 'failed' } };
  expect((await recipientsOf(admin, first, failed)).recipients).toMatchObject([
    { address: at('al'), error: expect.stringContaining('550'), reachedOtherwise: false },
  ]);
  await vi.waitFor(async () => expect(await failures()).toContain(report.id), PATIENTLY);

  table.fill([]);
  const [bo] = (await recipientsOf(admin, first, { filter: { q: 'two' } })).recipients;
  expect(await resend(admin, first, { recipientIds: [bo.id] })).toMatchObject({
    status: 'sent',
    counts: { sent: 1 },
  });
  expect(csvOf(smtp.messagesTo(at('bo'))[2])).toEqual(['customer,amount', 'Birch Two,90']);
  expect(await failures()).toContain(report.id);

  smtp.answer(at('al'), 250);
  const plan = await admin.ok('GET', `/reports/deliveries/${id}/resend`);
  expect(plan.fromData).toEqual({ owed: 1, queryCause: null, canChoose: true });
  await resend(admin, first, { confirm: plan.confirm });
  expect(['ann', 'al', 'rep'].map((name) => smtp.messagesTo(at(name)).length)).toEqual([1, 1, 1]);
  expect(csvOf(smtp.messagesTo(at('al'))[0])).toHaveLength(3);
  expect((await recipientsOf(admin, first, failed)).recipients[0].reachedOtherwise).toBe(true);
  await vi.waitFor(async () => expect(await failures()).not.toContain(report.id), PATIENTLY);
  expect(logText(server) + server.output()).not.toContain(tag);
});

it('settles a failure with a resend to nobody, once its key has left the data', async () => {
  const { report, table, at } = await newStatements((at) => [['Acme', at('ann'), null, 1]]);
  smtp.answer(at('ann'), 550);
  const first = await runNow(admin, report);
  await vi.waitFor(async () => expect(await failures()).toContain(report.id), PATIENTLY);
  table.fill([]);
  expect(await resend(admin, first, { queryAgain: true })).toMatchObject({
    status: 'skipped',
    overall: { owed: 0 },
  });
  await vi.waitFor(async () => expect(await failures()).not.toContain(report.id), PATIENTLY);
});

it('takes one of several resends that come at once', async () => {
  const { report, at } = await newStatements((at) => [['Acme', at('ann'), null, 1]]);
  smtp.answer(at('ann'), 550, 1);
  const { id } = await runNow(admin, report);
  const answers = await Promise.all(
    [1, 2, 3, 4].map(() => admin.send('POST', `/reports/deliveries/${id}/resend`, {})),
  );
  expect(answers.map(({ status }) => status).sort()).toEqual([202, 409, 409, 409]);
});

it('counts first, and sends again to an address that mended rows have joined', async () => {
  const rows = (at, second) => [
    ['Acme', at('ann'), null, 1],
    ['Birch', second, null, 2],
    ['Cedar', at('cy'), null, 3],
  ];
  const { report, table, at } = await newStatements((at) => rows(at, null), {
    burstKeyColumn: null,
  });
  const first = await runNow(admin, report);
  const count = () => admin.ok('POST', `/reports/deliveries/${first.id}/audience`);
  const stale = await count();
  table.fill(rows(at, at('bo')));
  expect(await resend(admin, first, { counted: stale.confirm })).toMatchObject({
    status: 'failed',
    rowCount: null,
  });

  table.fill(rows(at, at('ann')));
  const { confirm, mailCount } = await count();
  const second = await resend(admin, first, { counted: confirm });
  expect([stale.mailCount, mailCount, second.counts.sent]).toEqual([0, 1, 1]);
  expect(smtp.messagesTo(at('ann')).map((mail) => csvOf(mail).length)).toEqual([2, 3]);
  expect((await admin.ok('GET', `/reports/deliveries/${first.id}`)).overall).toEqual({
    deliveryId: second.id,
    owed: 0,
    hasUnmatchedRows: false,
  });
});

it('does not resend to an address that the mended query no longer gives', async () => {
  const { report, table, at, path } = await newStatements(
    (at) => [['Acme', at('wrong'), at('right'), 1]],
    { burstCcColumn: null },
  );
  smtp.answer(at('wrong'), 550, 1);
  const first = await runNow(admin, report);
  await admin.ok('PUT', path, {
    query: `SELECT customer, rep AS email, rep, amount FROM ${table.name}`,
  });
  await resend(admin, first);
  expect(['wrong', 'right'].map((name) => smtp.messagesTo(at(name)).length)).toEqual([0, 1]);
});

it('tells the owner of a statement that went without its PDF', async () => {
  const long = (at) => [
    ['Acme', at('ann'), null, 1],
    ['Acme', at('ann'), null, 2],
    ['Acme', at('ann'), null, 3],
  ];
  const { report, at } = await newStatements(long, { attachments: ['pdf'] });
  const delivery = await runNow(admin, report);
  expect(delivery).toMatchObject({
    status: 'sent',
    counts: { flawed: 1 },
    warnings: [expect.stringContaining('1 mail went without a file')],
  });
  expect((await noticeOf(smtp, admin.user.email, delivery)).subject).toContain(
    'Some mails are incomplete',
  );
  expect(
    (await recipientsOf(admin, delivery, { filter: { isFlawed: true } })).recipients,
  ).toMatchObject([{ address: at('ann'), flaw: expect.stringContaining('No PDF is attached') }]);
});

it('keeps to MAIL_ALLOWED_DOMAINS, and sends no copy of a mail that may go to nobody', async () => {
  const { report, at, path } = await newStatements((at) => [
    ['Acme', 'x@barred.example', at('rep'), 1],
    ['Birch', at('bo'), 'y@barred.example', 2],
  ]);
  expect(await admin.ok('POST', `${path}/rehearse`, {})).toMatchObject({
    notAllowedCount: 2,
    mails: [{ notAllowed: ['x@barred.example'] }, {}],
  });
  expect(await runNow(admin, report)).toMatchObject({
    status: 'partial',
    counts: { sent: 1, failed: 3 },
  });
  expect(
    smtp.attempts.filter(({ address }) => /barred/.test(address) || address === at('rep')),
  ).toEqual([]);
  expect(smtp.messagesTo(at('bo'))[0].cc).toBeUndefined();
});

describe('a rehearsal', () => {
  it('shows who would get what, and any one mail, and sends nothing', async () => {
    const { table, at, path } = await newStatements(
      (at) => [...usual(at), ['Cedar', null, null, 5]],
      { isActive: false },
    );
    const sent = smtp.attempts.length;
    const rehearsal = await admin.ok('POST', `${path}/rehearse`, MARCH);
    expect(rehearsal).toMatchObject({
      total: 3,
      recipientCount: 5,
      unmatchedRows: 1,
      unmatched: [{ key: 'Cedar', cause: 'no_address' }],
    });
    expect(rehearsal.mails[0]).toMatchObject({
      to: [at('ann'), at('al')],
      cc: [at('rep')],
      subject: 'Statement for Acme',
      rowCount: 2,
      attachments: ['Acme March 2025.csv'],
    });

    table.fill([]);
    const mails = `/reports/rehearsals/${rehearsal.id}/mails`;
    expect(await admin.ok('GET', withQuery(mails, { filter: { q: 'two' } }))).toMatchObject({
      total: 1,
      mails: [{ id: 2, subject: 'Statement for Birch Two' }],
    });
    const { text } = await admin.ok('GET', `${mails}/1`);
    expect([/7000\.00/.test(text), /Acme|Two/.test(text)]).toEqual([true, false]);
    expect(csvRows((await admin.send('GET', `${mails}/1/download?format=csv`)).bytes)[1]).toEqual([
      'Birch',
      '7000',
    ]);
    expect((await admin.send('GET', `${mails}/3`)).status).toBe(404);
    expect((await (await newUser(admin, { role: 'admin' })).send('GET', mails)).status).toBe(404);
    expect(smtp.attempts).toHaveLength(sent);
    server.clock.advance(61 * 60_000);
    expect((await admin.send('GET', mails)).body.message).toContain('no longer kept');
  });

  it('names a missing column, and so does a delivery, before anything is sent', async () => {
    const { report, path } = await newStatements(usual, { burstCcColumn: 'manager' });
    expect((await admin.send('POST', `${path}/rehearse`, {})).body.errors.burstColumn).toContain(
      'no column "manager"',
    );
    expect(await runNow(admin, report)).toMatchObject({
      status: 'failed',
      counts: null,
      errorDetail: expect.stringContaining('"manager"'),
    });
  });
});

it('sends nothing if the recipients are no longer those that were counted, or are too many', async () => {
  const { report, table, at, path } = await newStatements(usual);
  const { confirm, ...counted } = await admin.ok('POST', `${path}/audience`, MARCH);
  expect(counted).toMatchObject({ mailCount: 3, recipientCount: 5 });
  table.fill([...usual(at), ['Cedar', at('cy'), null, 1]]);
  expect(await runNow(admin, report, { confirm })).toMatchObject({
    status: 'failed',
    error: expect.stringContaining('changed after they were confirmed'),
  });
  table.fill(Array.from({ length: 71 }, (_, key) => [key, at('bo'), null, 1]));
  expect(await runNow(admin, report)).toMatchObject({
    status: 'failed',
    error: expect.stringContaining('MAX_BURST_MAILS'),
  });
  expect(smtp.messagesTo(at('bo'))).toEqual([]);

  expect(await failures()).toContain(report.id);
  const [refused] = (await admin.list('/reports/deliveries', { filter: { reportId: report.id } }))
    .deliveries;
  table.fill(usual(at).reverse());
  expect(await runNow(admin, report, { confirm })).toMatchObject({
    status: 'sent',
    counts: { mails: 3 },
  });
  // The later run has put both failures right.
  await vi.waitFor(async () => expect(await failures()).not.toContain(report.id), PATIENTLY);
  expect((await admin.send('POST', `/reports/deliveries/${refused.id}/resend`, {})).body.code).toBe(
    'no_recipients',
  );
});

it('shows all but admins only counts', async () => {
  const { report, at, tag, path } = await newStatements((at) => [
    ...usual(at),
    ['Cedar', `bad ${at('cy')}`, null, 1],
  ]);
  const [runner, auditor] = [await newUser(admin), await newUser(admin, { isAuditor: true })];
  await grant(admin, runner, 'auto_mail', report.id, 'execute');
  smtp.answer(at('al'), 550);
  const audience = await runner.ok('POST', `${path}/audience`, MARCH);
  expect(audience).toMatchObject({ mailCount: 3, hasUnmatchedRows: true, unmatchedRows: null });
  const delivery = await runNow(runner, report, { confirm: audience.confirm });
  expect(delivery).toMatchObject({
    counts: { sent: 4, failed: 1 },
    canResend: false,
    downloadUrl: null,
  });

  const own = `/reports/deliveries/${delivery.id}`;
  const refused = [
    ['GET', `${own}/recipients`],
    ['GET', `${own}/unmatched`],
    ['GET', `${own}/download?mail=0`],
    ['POST', `${own}/resend`],
    ['POST', `${path}/rehearse`],
    ['POST', `${path}/test`],
    ['PUT', path],
  ];
  for (const [method, route] of refused)
    expect(
      (await runner.send(method, route, method === 'GET' ? undefined : {})).status,
      route,
    ).toBe(403);
  const audit = await auditor.ok(
    'GET',
    withQuery('/audit/events', { filter: { resourceId: report.id } }),
  );
  expect(JSON.stringify(audit)).toContain('has 3 mails to 5 recipients from the data');
  const notice = await noticeOf(smtp, runner.user.email, delivery);
  expect(JSON.stringify([delivery, audience, audit, notice.text])).not.toMatch(
    new RegExp(`${tag}|Acme|Cedar`),
  );
});

it('sends a test of the first mail to the admin alone', async () => {
  const { at, path } = await newStatements(usual);
  const tester = await newUser(admin, { role: 'admin' });
  expect(
    await deliveryWhen(tester, (await tester.ok('POST', `${path}/test`, MARCH)).id),
  ).toMatchObject({ status: 'sent' });
  const [mail] = smtp.messagesTo(tester.user.email);
  expect([mail.subject, mail.envelope.to, mail.cc]).toEqual([
    '[Test] Statement for Acme',
    [tester.user.email],
    undefined,
  ]);
  expect(csvOf(mail)).toHaveLength(3);
  expect(smtp.messagesTo(at('ann'))).toEqual([]);
});

it('holds up no other delivery, stops when the report is paused, and goes on with a resend', async () => {
  const many = (at) => Array.from({ length: 10 }, (_, key) => [key, at(`n${key}`), null, key]);
  // As many as the places of the queue that they all start in.
  const splits = await Promise.all(Array.from({ length: 4 }, () => newStatements(many)));
  let open: () => void;
  const gate = new Promise<void>((resolve) => (open = resolve));
  let held = 0;
  holdMail = ([to]) => (to.endsWith('@customers.example') && ++held ? gate : undefined);
  const ids = await Promise.all(
    splits.map(async ({ path }) => (await admin.ok('POST', `${path}/run`, MARCH)).id),
  );
  await vi.waitFor(() => expect(held).toBeGreaterThan(1), PATIENTLY);
  expect(await runNow(admin, await newAutoMail(admin))).toMatchObject({ status: 'sent' });

  const [{ path, tag }] = splits;
  await admin.ok('POST', `${path}/pause`, {});
  open();
  const [stopped, other] = await Promise.all(ids.map((id) => deliveryWhen(admin, id)));
  expect(other.status).toBe('sent');
  expect(stopped.error).toContain('paused');
  expect(stopped.counts.sent).toBeLessThan(2);
  await admin.ok('POST', `${path}/activate`, {});
  await resend(admin, stopped);
  const got = smtp.messages.flatMap(({ envelope }) => envelope.to).filter((to) => to.includes(tag));
  expect([got.length, new Set(got).size]).toEqual([10, 10]);
});

it('does not try every mail while the mail server is away', async () => {
  const { at, path, tag } = await newStatements((at) =>
    Array.from({ length: 70 }, (_, key) => [key, at(`n${key}`), null, key]),
  );
  for (let key = 0; key < 70; key++) smtp.answer(at(`n${key}`), 421, 1);
  const { id } = await admin.ok('POST', `${path}/run`, MARCH);
  await deliveryWhen(admin, id, ['retrying']);
  expect(
    (await recipientsOf(admin, { id }, { filter: { status: 'queued' } })).total,
  ).toBeGreaterThan(15);
  await vi.waitFor(async () => {
    const { status, retryAt } = await admin.ok('GET', `/reports/deliveries/${id}`);
    if (retryAt) server.clock.advanceTo(retryAt);
    expect(status).toBe('sent');
  }, PATIENTLY);
  expect(smtp.messages.filter(({ envelope }) => envelope.to[0].includes(tag))).toHaveLength(70);
});

it.each([
  [{ burstRecipients: 'data', mailTo: [] }, 'burstColumn'],
  [{ ...FROM_DATA, mailTo: ['a@example.com'] }, 'mailTo'],
  [{ ...FROM_DATA, mailCc: ['a@example.com'] }, 'mailCc'],
  [{ burstColumn: 'email', burstKeyColumn: 'customer' }, 'burstKeyColumn'],
  [{ burstColumn: 'email', mailTo: [] }, 'mailTo'],
])('refuses %j', async (fields, field) => {
  const { body } = await admin.send('POST', '/reports/auto-mail', autoMailFields(fields));
  expect(Object.keys(body.errors)).toEqual([field]);
});
