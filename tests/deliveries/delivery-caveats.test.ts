import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { type Client, grant, newUser } from '../harness/client.ts';
import {
  deliveryWhen,
  newAddress,
  newAutoMail,
  noticeOf,
  PATIENTLY,
  resend,
  runNow,
} from '../harness/mail.ts';
import { type Server, startServer } from '../harness/server.ts';
import { type Smtp, startSmtp } from '../stack/smtp.ts';

const OWNER = 'owner@example.com';

let smtp: Smtp;
let server: Server;
let admin: Client;

beforeAll(async () => {
  smtp = await startSmtp();
  server = await startServer({ env: { SMTP_URL: smtp.url, ADMIN_EMAIL: OWNER } });
  admin = await server.admin();
});

afterAll(async () => {
  await server?.stop();
  await smtp?.stop();
});

async function restart(env: Record<string, string | undefined>): Promise<void> {
  await server.halt();
  await server.resume(env);
}

/** What the audit, both activity lists and the report say of its only delivery, the latest of all. */
async function toldOf({ id, reportId, reportName }: any) {
  const filter = { resourceId: reportId };
  const audit = await vi.waitUntil(async () => {
    const { events } = await admin.list('/audit/events', { filter });
    return events.find(({ type }: any) => type === 'DeliveryFinished');
  }, PATIENTLY);
  const { activity } = await admin.ok('GET', '/dashboard');
  const { activities } = await admin.list('/admin/recent-activity');
  const { evidence } = await admin.list('/audit/evidence', { filter });
  return {
    audit: audit.summary,
    dashboard: activity.find(({ message }: any) => message.includes(reportName)),
    activity: activities.find(({ description }: any) => description.includes(reportName)),
    evidence: evidence.find((each: any) => each.id === id),
    report: await admin.ok('GET', `/reports/auto-mail/${reportId}`),
  };
}

describe('with a mail server', () => {
  function splitReport(fields: Record<string, unknown> = {}) {
    const ann = newAddress();
    const query = `SELECT column1 AS owner FROM (VALUES ('${ann}'), ('x@example.com'), (NULL))`;
    return newAutoMail(admin, { query, mailTo: [ann], burstColumn: 'owner', ...fields });
  }

  it('says that a delivery was sent, and no more', async () => {
    const delivery = await runNow(admin, await newAutoMail(admin));
    expect(delivery).toMatchObject({ outbox: null, hasUnmatchedRows: false });
    const told = await toldOf(delivery);
    expect(told.audit).toMatch(/ was sent$/);
    expect(told.dashboard.status).toBe('success');
  });

  it('shows rows that matched nobody wherever it shows the status', async () => {
    const delivery = await runNow(admin, await splitReport());
    const told = await toldOf(delivery);
    expect(told.audit).toContain('Some of its rows matched no recipient');
    expect(told).toMatchObject({
      dashboard: { message: told.audit, status: 'warning' },
      activity: { description: told.audit, status: 'warning' },
      evidence: { status: 'sent', unmatchedRows: 2 },
      report: { lastStatus: 'sent', lastDelivery: { id: delivery.id, hasUnmatchedRows: true } },
    });
    expect(delivery).toMatchObject({ status: 'sent', unmatchedRows: 2, hasUnmatchedRows: true });
  });

  it('tells the owner of them once for each query, and only admins how many', async () => {
    const report = await splitReport();
    const user = await newUser(admin);
    await grant(admin, user, 'auto_mail', report.id, 'execute');
    const veiled = await runNow(user, report);
    expect(await noticeOf(smtp, OWNER, veiled)).toMatchObject({
      subject: expect.stringContaining('Rows went to nobody'),
      text: expect.stringContaining('2 rows matched no recipient'),
    });
    expect((await noticeOf(smtp, user.user.email, veiled)).text).toContain('Some rows matched no');
    expect(veiled).toMatchObject({ hasUnmatchedRows: true, unmatchedRows: null });

    await noticeOf(smtp, OWNER, await resend(admin, veiled));
    await admin.ok('POST', `/reports/auto-mail/${report.id}/pause`);
    const again = await resend(admin, veiled);
    await admin.ok('POST', `/reports/auto-mail/${report.id}/activate`);
    await noticeOf(smtp, OWNER, await runNow(user, report));
    expect(smtp.messagesTo(OWNER).filter(({ text }) => text?.includes(again.id))).toEqual([]);
  });

  it('does not call a result empty whose rows all matched nobody', async () => {
    const report = await splitReport({ mailTo: [newAddress()], skipWhenEmpty: true });
    const delivery = await runNow(admin, report);
    expect(delivery).toMatchObject({ status: 'skipped', unmatchedRows: 3 });
    const { text } = await noticeOf(smtp, OWNER, delivery);
    expect(text).toContain('3 rows matched no recipient');
    expect(`${text} ${(await toldOf(delivery)).audit}`).not.toMatch(/nothing to send|no rows/);
  });
});

describe('with no mail server', () => {
  let begunWithServer: string;

  beforeAll(async () => {
    const report = await newAutoMail(admin, { mailTo: [newAddress(), newAddress()] });
    smtp.answer(report.mailTo[1], 451);
    begunWithServer = (await admin.ok('POST', `/reports/auto-mail/${report.id}/run`)).id;
    await deliveryWhen(admin, begunWithServer, ['retrying']);
    await restart({ SMTP_URL: undefined });
  });

  it('tells apart the mails of one delivery that went out and that were kept', async () => {
    // Its first retry is due after ten seconds.
    server.clock.advance(10_000);
    const delivery = await deliveryWhen(admin, begunWithServer);
    const told = await toldOf(delivery);
    expect(told.audit).toContain('was partly kept in the outbox');
    expect(told.evidence.outbox).toBe('some');
    expect(delivery).toMatchObject({
      outbox: 'some',
      recipients: [{ outbox: false }, { outbox: true }],
    });
  });

  it('says nowhere that a delivery was sent, and keeps its status', async () => {
    const delivery = await runNow(admin, await newAutoMail(admin));
    const told = await toldOf(delivery);
    expect(told.audit).toMatch(/ was kept in the outbox, because no mail server was set up$/);
    expect(told).toMatchObject({
      dashboard: { message: told.audit, status: 'warning' },
      activity: { description: told.audit, status: 'warning' },
      evidence: { status: 'sent', outbox: 'all' },
      report: { lastStatus: 'sent', lastDelivery: { outbox: 'all' } },
    });
    expect(delivery).toMatchObject({ status: 'sent', outbox: 'all' });

    const notice = await vi.waitUntil(async () => {
      const { messages } = await admin.list('/admin/outbox');
      return messages.find(({ text }: any) => text.includes(delivery.id));
    }, PATIENTLY);
    expect(notice.text).toContain('was kept in the outbox');
    expect(notice.text).not.toMatch(/\bsent\b/);
    const filter = { reportId: delivery.reportId, inOutbox: false };
    expect((await admin.list('/reports/deliveries', { filter })).total).toBe(0);
  });

  it('says that a reset link and a test mail are in the outbox', async () => {
    const { user } = await newUser(admin);
    const answers = [
      await server.anonymous.ok('POST', '/auth/forgot-password', { email: user.email }),
      await admin.ok('POST', `/admin/users/${user.id}/reset-link`),
    ];
    for (const { message } of answers) expect(message).toMatch(/^No mail server.* in the outbox/);
    await admin.ok('POST', '/admin/test-mail');
    const { messages } = await admin.list('/admin/outbox', { filter: { q: 'Test mail' } });
    expect(messages[0].text).toContain('No mail server is set up');
  });

  it('goes on saying so once there is a server, until a resend takes the mail out', async () => {
    const report = await newAutoMail(admin);
    const kept = await runNow(admin, report);
    await restart({ SMTP_URL: smtp.url });
    const read = () => admin.ok('GET', `/reports/deliveries/${kept.id}`);
    expect(await read()).toMatchObject({ outbox: 'all', reach: [{ state: 'outbox' }] });
    const again = await resend(admin, kept);
    expect(smtp.messagesTo(report.mailTo[0])).toHaveLength(1);
    expect(await read()).toMatchObject({
      outbox: 'all',
      reach: [{ state: 'sent', deliveryId: again.id }],
    });
  });
});
