import pg from 'pg';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { type Client, grant, newUser, withQuery } from '../harness/client.ts';
import {
  autoMailFields,
  csvOf,
  deliveryWhen,
  newAddress,
  newAutoMail,
  noticeOf,
  PATIENTLY,
  resend,
  runNow,
} from '../harness/mail.ts';
import { type Server, startServer } from '../harness/server.ts';
import { newPostgresDatabase } from '../stack/shared.ts';
import { describeWith } from '../stack/skip.ts';
import { type Smtp, startSmtp } from '../stack/smtp.ts';
import { logText, newTable, nextSlot } from './helpers.ts';

const HOUR = 60 * 60_000;

let smtp: Smtp;
let server: Server;
let admin: Client;

beforeAll(async () => {
  smtp = await startSmtp();
  const env = {
    SMTP_URL: smtp.url,
    WAIT_POLL_SECONDS: '1',
    MAX_CONCURRENT_QUERIES: '1',
    SESSION_IDLE_MINUTES: '100000',
  };
  server = await startServer({ env });
  admin = await server.admin();
});
afterAll(() => Promise.all([server?.stop(), smtp?.stop()]));

const pathOf = ({ id }) => `/reports/auto-mail/${id}`;

describe('waitUntil', () => {
  async function newWaiting(fields = {}, hours = 5) {
    const books = newTable(server, ['day', 'closed']);
    const waitUntil = { query: `SELECT closed FROM ${books.name} WHERE day = :end_date`, hours };
    const scheduleTime = server.clock.in(2 * 60_000).slice(11, 16);
    const report = await newAutoMail(admin, {
      query: 'SELECT :end_date AS day',
      waitUntil,
      scheduleTime,
      ...fields,
    });
    const delivery = await nextSlot(server, admin, report, ['waiting']);
    return {
      report,
      delivery,
      close: (value: unknown = 1) => books.fill([[delivery.endDate, value]]),
    };
  }
  const waiting = async (by = admin) => (await by.ok('GET', '/dashboard')).waitingDeliveries;

  it('holds the mail, and no query slot, until the books are closed, and then sends today’s report for the slot’s dates', async () => {
    const { report, delivery, close } = await newWaiting({}, 20);
    expect(Date.parse(delivery.waitDeadline) - Date.parse(delivery.scheduledFor)).toBe(20 * HOUR);
    expect(await waiting()).toMatchObject([
      { id: delivery.id, waitDeadline: delivery.waitDeadline, canSendNow: true },
    ]);
    expect((await admin.ok('GET', pathOf(report))).openDelivery.id).toBe(delivery.id);
    expect((await admin.ok('POST', `${pathOf(report)}/audience`, {})).repeats).toMatchObject({
      id: delivery.id,
      status: 'waiting',
    });
    const other = await newAutoMail(admin, {
      scheduleTime: server.clock.in(2 * 60_000).slice(11, 16),
    });
    expect(await nextSlot(server, admin, other)).toMatchObject({ status: 'sent' });
    expect(await runNow(admin, report)).toMatchObject({ status: 'sent' });

    const newcomer = newAddress();
    await admin.ok('PUT', pathOf(report), {
      mailTo: [newcomer],
      query: 'SELECT :end_date AS mended',
    });
    await server.halt();
    server.clock.advance(19 * HOUR);
    await server.resume();
    close();
    expect(await deliveryWhen(admin, delivery.id)).toMatchObject({
      status: 'sent',
      reportVersion: 2,
      releasedBy: null,
    });
    expect(csvOf(smtp.messagesTo(newcomer)[0])).toEqual(['mended', delivery.endDate]);
    expect(logText(server).match(/DeliveryHeld/g)).toHaveLength(1);
    await Promise.all([report, other].map((each) => admin.ok('DELETE', pathOf(each))));
  });

  it('fails at its deadline, tells the owner, and can be resent', async () => {
    const { report, delivery, close } = await newWaiting({}, 1);
    close(0);
    server.clock.advanceTo(delivery.waitDeadline);
    const failed = await deliveryWhen(admin, delivery.id);
    expect(failed).toMatchObject({ status: 'failed', error: expect.stringContaining('deadline') });
    expect((await noticeOf(smtp, admin.user.email, failed)).text).toContain('deadline');
    expect(smtp.messagesTo(report.mailTo[0])).toEqual([]);
    expect(await resend(admin, failed)).toMatchObject({
      status: 'sent',
      endDate: delivery.endDate,
    });
  });

  it('goes at once with Send Now, for those who may run the report', async () => {
    await server.halt();
    await server.resume({ WAIT_POLL_SECONDS: '1500' });
    const { report, delivery } = await newWaiting();
    const [reader, runner] = [await newUser(admin), await newUser(admin)];
    await grant(admin, reader, 'auto_mail', report.id, 'read');
    await grant(admin, runner, 'auto_mail', report.id, 'execute');
    const path = `/reports/deliveries/${delivery.id}/send-now`;
    expect(await waiting(reader)).toMatchObject([{ canSendNow: false }]);
    expect((await reader.send('POST', path, {})).status).toBe(403);
    await runner.ok('POST', path, {});
    expect(await deliveryWhen(admin, delivery.id)).toMatchObject({
      status: 'sent',
      releasedBy: runner.user.username,
    });
    expect((await runner.send('POST', path, {})).body.code).toBe('not_waiting');
    expect(smtp.messagesTo(report.mailTo[0])).toHaveLength(1);
    await server.halt();
    await server.resume({ WAIT_POLL_SECONDS: '1' });
  });

  it('goes on waiting if the recipients in the data are no longer those that Send Now showed', async () => {
    const customers = newTable(server, ['email'], [[newAddress()]]);
    const { report, delivery } = await newWaiting({
      query: `SELECT * FROM ${customers.name}`,
      mailTo: [],
      burstRecipients: 'data',
      burstColumn: 'email',
    });
    const { confirm } = await admin.ok('POST', `${pathOf(report)}/audience`, {});
    customers.fill([[newAddress()]]);
    const path = `/reports/deliveries/${delivery.id}`;
    expect((await admin.send('POST', `${path}/send-now`, { confirm })).body.code).toBe(
      'changed_since_check',
    );
    expect((await admin.ok('GET', path)).status).toBe('waiting');
    await admin.ok('DELETE', pathOf(report));
    expect(await deliveryWhen(admin, delivery.id)).toMatchObject({ status: 'skipped' });
  });

  it('does not guess at a cell that is neither true nor false', async () => {
    const { delivery, close } = await newWaiting();
    close('open');
    expect(await deliveryWhen(admin, delivery.id)).toMatchObject({
      status: 'failed',
      errorDetail: expect.stringContaining('"open", which is neither'),
    });
  });

  it('sends nothing of a report that was paused or deleted meanwhile', async () => {
    const [paused, deleted] = [await newWaiting({}, 1), await newWaiting({}, 1)];
    await admin.ok('POST', `${pathOf(paused.report)}/pause`, {});
    await admin.ok('DELETE', pathOf(deleted.report));
    paused.close();
    deleted.close();
    expect(await deliveryWhen(admin, deleted.delivery.id)).toMatchObject({ status: 'skipped' });
    server.clock.advanceTo(paused.delivery.waitDeadline);
    expect(await deliveryWhen(admin, paused.delivery.id)).toMatchObject({ status: 'missed' });
  });

  it.each([
    { query: '', hours: 1 },
    { query: 'SELECT 1', hours: 0 },
    { query: 'SELECT 1', hours: 745 },
    { query: 'SELECT 1' },
  ])('refuses %j', async (waitUntil) => {
    const { body } = await admin.send('POST', '/reports/auto-mail', autoMailFields({ waitUntil }));
    expect(Object.keys(body.errors)).toEqual(['waitUntil']);
  });
});

(await describeWith('postgres'))('a condition that takes long to check', () => {
  it('is checked again if the report was edited meanwhile', async ({ onTestFinished }) => {
    const url = await newPostgresDatabase();
    const database = new pg.Client(url);
    await database.connect();
    onTestFinished(() => database.end());
    await database.query('CREATE TABLE books AS SELECT true AS closed');
    const source = await admin.ok('POST', '/admin/data-sources', { name: 'Books', url });
    await database.query('BEGIN; LOCK TABLE books');
    const report = await newAutoMail(admin, {
      dataSourceId: source.id,
      waitUntil: { query: 'SELECT closed FROM books', hours: 5 },
      scheduleTime: server.clock.in(2 * 60_000).slice(11, 16),
    });
    const { id } = await nextSlot(server, admin, report, ['queued']);
    const blocked = "SELECT FROM pg_locks WHERE relation = 'books'::regclass AND NOT granted";
    await vi.waitFor(
      async () => expect((await database.query(blocked)).rowCount).toBe(1),
      PATIENTLY,
    );
    const newcomer = newAddress();
    await admin.ok('PUT', pathOf(report), { mailTo: [newcomer] });
    await database.query('COMMIT');
    expect((await deliveryWhen(admin, id)).recipients).toMatchObject([
      { address: newcomer, status: 'sent' },
    ]);
    await admin.ok('DELETE', pathOf(report));
  });
});

describe('an alert', () => {
  it('is mailed when its list changes, and not every hour', async () => {
    const stock = newTable(server, ['item']);
    const fields = {
      query: `SELECT item FROM ${stock.name}`,
      schedule: 'Hourly',
      skipWhenEmpty: true,
      onlyWhenChanged: true,
    };
    const report = await newAutoMail(admin, fields);
    const [reader] = report.mailTo;
    async function hourWith(...items: string[]) {
      stock.fill(items.map((item) => [item]));
      const { status, isUnchanged } = await nextSlot(server, admin, report);
      return isUnchanged ? 'unchanged' : status;
    }

    expect([await hourWith('bolts'), await hourWith('bolts')]).toEqual(['sent', 'unchanged']);
    // Running low again after a restock is news.
    expect([await hourWith(), await hourWith('bolts')]).toEqual(['skipped', 'sent']);
    // A list that reached nobody is not one that they know.
    smtp.answer(reader, 550, 1);
    expect([await hourWith('nuts'), await hourWith('nuts')]).toEqual(['failed', 'sent']);
    const { failedDeliveries } = await admin.ok('GET', '/dashboard');
    expect(failedDeliveries.map(({ reportId }) => reportId)).not.toContain(report.id);
    expect(await runNow(admin, report)).toMatchObject({ status: 'sent' });
    expect(smtp.messagesTo(reader).map((mail) => csvOf(mail)[1])).toEqual([
      'bolts',
      'bolts',
      'nuts',
      'nuts',
    ]);
    await admin.ok('PUT', pathOf(report), { mailTo: [newAddress()] });
    expect([await hourWith('nuts'), await hourWith('nuts')]).toEqual(['sent', 'unchanged']);
    await admin.ok('DELETE', pathOf(report));
  });
});

describe('an alert that was put off', () => {
  it('does not arrive after a newer one', async () => {
    const stock = newTable(server, ['item'], [['old']]);
    const report = await newAutoMail(admin, {
      query: `SELECT item FROM ${stock.name}`,
      schedule: 'Hourly',
      onlyWhenChanged: true,
    });
    const [reader] = report.mailTo;
    smtp.answer(reader, 451, 1);
    const { id, retryAt } = await nextSlot(server, admin, report, ['retrying']);
    stock.fill([['new']]);
    await runNow(admin, report);
    server.clock.advanceTo(retryAt);
    expect((await deliveryWhen(admin, id)).recipients).toMatchObject([
      { status: 'skipped', error: 'A newer result took its place' },
    ]);
    expect(smtp.messagesTo(reader).map((mail) => csvOf(mail)[1])).toEqual(['new']);
    await admin.ok('DELETE', pathOf(report));
  });
});

describe('a group as a recipient', () => {
  const newGroup = (...members: Client[]) =>
    admin.ok('POST', '/admin/groups', {
      name: newAddress('group'),
      memberIds: members.map(({ user }) => user.id),
    });

  it('stands for its active members at the time, and leaves a blind copy blind', async () => {
    const [ann, bo, cy, dee] = await Promise.all([1, 2, 3, 4].map(() => newUser(admin)));
    const group = await newGroup(ann, bo, cy);
    const report = await newAutoMail(admin, {
      mailTo: [],
      mailBcc: [cy.user.email],
      mailGroupIds: [group.id],
    });
    expect(report.mailGroups).toEqual([{ id: group.id, name: group.name, memberCount: 3 }]);
    const { confirm } = await admin.ok('POST', `${pathOf(report)}/audience`, {});
    await admin.ok('PUT', `/admin/users/${bo.user.id}`, { isActive: false });
    await admin.ok('PUT', `/admin/groups/${group.id}`, {
      memberIds: [...group.memberIds, dee.user.id],
    });
    expect((await admin.send('POST', `${pathOf(report)}/run`, { confirm })).body.code).toBe(
      'changed_since_check',
    );

    await runNow(admin, report);
    const [mail] = smtp.messagesTo(ann.user.email);
    const emails = (...people: Client[]) => people.map(({ user }) => user.email).sort();
    expect(mail.envelope.to.toSorted()).toEqual(emails(ann, cy, dee));
    expect((mail.to as any).text).toBe(emails(ann, dee).join(', '));
    const removal = await admin.ok('POST', '/reports/auto-mail/remove-recipient', {
      address: ann.user.email,
    });
    expect(removal).toEqual({ changed: [], paused: [], notChanged: [report.name] });
    await admin.ok('DELETE', pathOf(report));
  });

  it('fails aloud when it has nobody left, and is resent once it has', async () => {
    const group = await newGroup();
    const report = await newAutoMail(admin, {
      mailTo: [],
      mailGroupIds: [group.id],
      scheduleTime: server.clock.in(2 * 60_000).slice(11, 16),
    });
    expect((await admin.send('POST', `${pathOf(report)}/run`, {})).body.message).toContain(
      'no active member',
    );
    const delivery = await nextSlot(server, admin, report);
    expect(delivery).toMatchObject({
      status: 'failed',
      error: expect.stringContaining('no active member'),
    });
    await noticeOf(smtp, admin.user.email, delivery);
    const listed = async () =>
      (await admin.ok('GET', '/dashboard')).failedDeliveries.map(({ id }) => id);
    expect(await listed()).toContain(delivery.id);

    const ann = await newUser(admin);
    await admin.ok('PUT', `/admin/groups/${group.id}`, { memberIds: [ann.user.id] });
    const again = await resend(admin, delivery);
    const { recipients } = await admin.ok(
      'GET',
      withQuery(`/reports/deliveries/${again.id}/recipients`, { filter: { status: 'sent' } }),
    );
    expect(recipients).toMatchObject([{ address: ann.user.email }]);
    await vi.waitFor(async () => expect(await listed()).not.toContain(delivery.id), PATIENTLY);
  });

  it('must exist, and cannot get a report that is split', async () => {
    const errorsOf = async (fields) =>
      (await admin.send('POST', '/reports/auto-mail', autoMailFields(fields))).body.errors;
    expect(await errorsOf({ mailGroupIds: ['nobody'] })).toEqual({
      mailGroupIds: 'There is no such group',
    });
    expect(
      (await errorsOf({ mailGroupIds: [(await newGroup()).id], burstColumn: 'a' })).mailGroupIds,
    ).toContain('own rows');
  });
});
