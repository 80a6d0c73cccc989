// Slack and the webhook's receiver are local stand-ins.
import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { type Client, grant, newUser } from '../harness/client.ts';
import {
  autoMailFields,
  deliveryWhen,
  newAutoMail,
  noticeOf,
  PATIENTLY,
  resend,
  runNow,
} from '../harness/mail.ts';
import { MARCH } from '../harness/reports.ts';
import { type Server, startServer, temporaryFolder } from '../harness/server.ts';
import { startHttpReceiver } from '../stack/http-receiver.ts';
import { type Smtp, startSmtp } from '../stack/smtp.ts';
import { logText, newTable } from './helpers.ts';

const BY_CUSTOMER = {
  mailTo: [],
  burstRecipients: 'data',
  burstColumn: 'email',
  burstKeyColumn: 'customer',
};
const exportDir = temporaryFolder();
let smtp: Smtp;
let server: Server;
let admin: Client;

beforeAll(async () => {
  smtp = await startSmtp();
  server = await startServer({ env: { SMTP_URL: smtp.url, EXPORT_DIR: exportDir } });
  admin = await server.admin();
});
afterAll(() => Promise.all([server?.stop(), smtp?.stop()]));

async function newFolder(formats = ['csv']) {
  const path = randomUUID();
  const { id } = await admin.ok('POST', '/admin/destinations', {
    name: path,
    type: 'folder',
    path,
  });
  const files = () =>
    Object.fromEntries(
      readdirSync(join(exportDir, path)).map((name) => [
        name,
        readFileSync(join(exportDir, path, name), 'utf8')
          .trim()
          .split('\r\n'),
      ]),
    );
  return { link: { destinationId: id, formats }, files };
}

async function newReceiver(type: string, formats: string[] = []) {
  const receiver = await startHttpReceiver();
  onTestFinished(() => receiver.stop());
  const secret = type === 'webhook' ? 'a-secret-that-is-long-enough' : undefined;
  const { id, name } = await admin.ok('POST', '/admin/destinations', {
    name: randomUUID(),
    type,
    url: `${receiver.url}/hook`,
    secret,
  });
  return { receiver, name, link: { destinationId: id, formats } };
}

it('writes a report that has no recipient, and tells a chat its subject, figures and link', async () => {
  const [folder, chat] = [await newFolder(), await newReceiver('slack')];
  const sections = [
    {
      title: 'Key',
      query: 'SELECT 1234.5 AS revenue, 7 AS secret',
      show: 'figures',
      columns: [
        { name: 'revenue', label: 'Revenue', format: '#,##0.00' },
        { name: 'secret', hidden: true },
      ],
    },
  ];
  const report = await newAutoMail(admin, {
    query: undefined,
    sections,
    mailTo: [],
    mailSubject: 'Sales in {{period}}',
    fileName: 'Sales',
    destinations: [folder.link, chat.link],
  });
  const delivery = await runNow(admin, report);
  expect(delivery).toMatchObject({
    status: 'sent',
    recipients: [],
    destinations: [
      { status: 'sent', error: null },
      { name: chat.name, status: 'sent' },
    ],
  });
  expect(folder.files()).toEqual({ 'Sales.csv': ['revenue', '1234.5'] });
  const posted = JSON.stringify(chat.receiver.requests.map(({ json }) => json));
  for (const text of ['Sales in March 2025', 'Revenue', '1,234.50', delivery.id])
    expect(posted).toContain(text);
  expect(posted).not.toContain('secret');

  await deliveryWhen(
    admin,
    (await admin.ok('POST', `/reports/auto-mail/${report.id}/test`, MARCH)).id,
  );
  expect(chat.receiver.requests).toHaveLength(1);
});

it('retries and resends to the destination alone, when it asks for it, and mails once', async () => {
  const { receiver, link, name } = await newReceiver('webhook', ['csv']);
  const report = await newAutoMail(admin, { destinations: [link] });
  receiver.answer({ status: 429, headers: { 'retry-after': '600' } }, 1);
  const { id, requestedAt } = await admin.ok('POST', `/reports/auto-mail/${report.id}/run`, MARCH);
  const { retryAt, destinations } = await deliveryWhen(admin, id, ['retrying']);
  expect(destinations[0].status).toBe('retrying');
  expect(Date.parse(retryAt) - Date.parse(requestedAt)).toBeGreaterThanOrEqual(600_000);

  receiver.answer({ status: 410, body: 'closed for good' }, 1);
  server.clock.advanceTo(retryAt);
  const ended = await deliveryWhen(admin, id);
  expect(ended).toMatchObject({ status: 'partial', error: `The report did not reach "${name}"` });
  expect(ended.destinations[0].errorDetail).toContain('closed for good');
  expect((await noticeOf(smtp, admin.user.email, ended)).text).toContain(name);
  const failures = async () =>
    (await admin.ok('GET', '/dashboard')).failedDeliveries.map((each) => each.id);
  expect(await failures()).toContain(id);

  expect(await resend(admin, ended)).toMatchObject({ status: 'sent', recipients: [] });
  expect(smtp.messagesTo(report.mailTo[0])).toHaveLength(1);
  await vi.waitFor(async () => expect(await failures()).not.toContain(id), PATIENTLY);
  expect(logText(server)).not.toContain('closed for good');
});

it('gives each key a file of its own inside the folder, and keeps it through a resend of others', async () => {
  const folder = await newFolder();
  const rows = (email: string, amount: number) => [
    ['c1', 'Smith', 'a@example.com', amount],
    ['c2', 'SMITH', 'b@example.com', amount],
    ['c3', '../../escape', 'c@example.com', amount],
    ['c4', 'Late', email, amount],
  ];
  const table = newTable(server, ['customer', 'name', 'email', 'amount'], rows('unknown', 1));
  const report = await newAutoMail(admin, {
    ...BY_CUSTOMER,
    query: `SELECT * FROM ${table.name}`,
    fileName: '{{row.name}}',
    destinations: [folder.link],
  });
  const first = await runNow(admin, report);
  table.fill(rows('d@example.com', 2));
  await resend(admin, first);
  expect(
    Object.fromEntries(
      Object.entries(folder.files()).map(([name, lines]) => [name, lines.slice(1)]),
    ),
  ).toEqual({
    'Smith_c1.csv': ['c1,Smith,a@example.com,1'],
    'SMITH_c2.csv': ['c2,SMITH,b@example.com,1'],
    '_.._escape.csv': ['c3,../../escape,c@example.com,1'],
    'Late.csv': ['c4,Late,d@example.com,2'],
  });
  expect(logText(server)).not.toMatch(/Smith|escape/);
});

it('leaves a key its file when it has left the data, and a resend finds another of its name', async () => {
  const folder = await newFolder();
  const table = newTable(
    server,
    ['customer', 'name', 'email'],
    [
      ['c1', 'Acme', 'a@example.com'],
      ['c2', 'Acme', null],
    ],
  );
  const report = await newAutoMail(admin, {
    ...BY_CUSTOMER,
    query: `SELECT * FROM ${table.name}`,
    fileName: '{{row.name}}',
    destinations: [folder.link],
  });
  const first = await runNow(admin, report);
  table.fill([['c2', 'Acme', 'b@example.com']]);
  await resend(admin, first);
  expect(Object.entries(folder.files()).map(([name, [, row]]) => [name, row])).toEqual([
    ['Acme.csv', 'c1,Acme,a@example.com'],
    ['Acme_c2.csv', 'c2,Acme,b@example.com'],
  ]);
});

it('resends to a destination only the keys that it lacks', async () => {
  const { receiver, link } = await newReceiver('webhook');
  const table = newTable(
    server,
    ['customer', 'email'],
    [
      ['c1', 'a@example.com'],
      ['c2', null],
    ],
  );
  const first = await runNow(
    admin,
    await newAutoMail(admin, {
      ...BY_CUSTOMER,
      query: `SELECT * FROM ${table.name}`,
      destinations: [link],
    }),
  );
  table.fill([
    ['c1', 'a@example.com'],
    ['c2', 'b@example.com'],
  ]);
  receiver.answer({ status: 400 }, 1);
  expect([(await resend(admin, first)).status, (await resend(admin, first)).status]).toEqual([
    'partial',
    'sent',
  ]);
  expect(receiver.requests.map(({ json }: any) => json.key)).toEqual(['c1', 'c2', 'c2']);
});

it('gives a destination the other keys when it refuses one, at its new address once that is changed', async () => {
  const [{ receiver, link }, moved] = [await newReceiver('webhook'), await newReceiver('webhook')];
  const table = newTable(
    server,
    ['customer', 'email'],
    [10231, 10232, 10233].map((key) => [BigInt(key), 'a@example.com']),
  );
  const report = await newAutoMail(admin, {
    ...BY_CUSTOMER,
    query: `SELECT * FROM ${table.name}`,
    mailSubject: 'No {{row.customer}}',
    destinations: [link],
  });
  receiver.answer(({ json }: any, response) => {
    if (json.key === '10231') return { status: 200 };
    const change = { url: `${moved.receiver.url}/hook`, secret: 'another-secret-that-is-long' };
    void admin
      .ok('PUT', `/admin/destinations/${link.destinationId}`, change)
      .then(() => response.writeHead(422).end());
  });
  const first = await runNow(admin, report);
  expect(first.destinations).toMatchObject([
    {
      status: 'failed',
      error: expect.stringContaining('1 of 3 keys'),
      errorDetail: expect.stringContaining('Refused: 10232'),
    },
  ]);
  await resend(admin, first);
  expect(moved.receiver.requests.map(({ json }: any) => json.subject)).toEqual([
    'No 10233',
    'No 10232',
  ]);
});

it('goes on with a split report where the destination stopped', async () => {
  const { receiver, link } = await newReceiver('webhook', ['csv']);
  const mailTo = ['a', 'b', 'c'].map((name) => `${name}@example.com`);
  const query = mailTo.map((address) => `SELECT '${address}' AS email`).join(' UNION ALL ');
  const report = await newAutoMail(admin, {
    query,
    mailTo,
    burstColumn: 'email',
    destinations: [link],
  });
  receiver.answer(() => ({ status: receiver.requests.length === 2 ? 503 : 200 }));
  const { id } = await admin.ok('POST', `/reports/auto-mail/${report.id}/run`, MARCH);
  server.clock.advanceTo((await deliveryWhen(admin, id, ['retrying'])).retryAt);
  expect(await deliveryWhen(admin, id)).toMatchObject({ status: 'sent' });
  const keys = receiver.requests.map(({ body }) => /([abc])@example/.exec(String(body))?.[1]);
  expect(keys).toEqual(['a', 'b', 'b', 'c']);
});

it('skips a destination when there is nothing to send', async () => {
  const { receiver, link } = await newReceiver('webhook');
  const report = await newAutoMail(admin, {
    query: 'SELECT 1 WHERE 0',
    skipWhenEmpty: true,
    destinations: [link],
  });
  expect(await runNow(admin, report)).toMatchObject({
    status: 'skipped',
    destinations: [{ status: 'skipped' }],
  });
  expect(receiver.requests).toEqual([]);
});

it('refuses what a destination cannot take, and lets only admins give a report one or change it', async () => {
  const [folder, chat] = [await newFolder(), await newReceiver('teams')];
  const errorOf = async (fields) =>
    (await admin.send('POST', '/reports/auto-mail', autoMailFields(fields))).body.errors
      .destinations;
  expect(await errorOf({ destinations: [chat.link], burstColumn: 'email' })).toContain(
    'cannot go to a chat',
  );
  expect(await errorOf({ destinations: [{ ...folder.link, formats: [] }] })).toContain(
    'at least one file format',
  );
  expect(await errorOf({ destinations: [{ destinationId: 'gone' }] })).toBe(
    'There is no such destination',
  );

  const [report, editor] = [await newAutoMail(admin), await newUser(admin)];
  const path = `/reports/auto-mail/${report.id}`;
  await grant(admin, editor, 'auto_mail', report.id, 'write');
  expect((await editor.send('PUT', path, { destinations: [folder.link] })).status).toBe(403);
  await admin.ok('PUT', path, { destinations: [folder.link] });
  expect((await editor.send('PUT', path, { query: 'SELECT 2' })).status).toBe(403);
});
