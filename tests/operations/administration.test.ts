import { randomUUID } from 'node:crypto';
import { readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { NO_STREAM } from '../../adapters/event-log/port.ts';
import { openSqliteStateStore } from '../../adapters/state-store/sqlite.ts';
import { mailUntil, newNamesUpload, statusOf, uploadNames } from '../harness/activity.ts';
import { type Client, grant, newUser, withQuery } from '../harness/client.ts';
import { testClock } from '../harness/clock.ts';
import { embeddedCore } from '../harness/embedded-core.ts';
import { newAutoMail } from '../harness/mail.ts';
import { csvRows, newReport, runToEnd, xlsxRows } from '../harness/reports.ts';
import { SECRET_KEY, type Server, startServer } from '../harness/server.ts';
import { startPostgres } from '../stack/postgres.ts';
import { describeWith } from '../stack/skip.ts';
import { type Smtp, startSmtp } from '../stack/smtp.ts';

const describePostgres = await describeWith('postgres');
const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000);

let smtp: Smtp;
let server: Server;
let admin: Client;
let user: Client;
let made: Record<string, any>;

beforeAll(async () => {
  smtp = await startSmtp();
  smtp.answer('gone@example.com', 550);
  server = await startServer({ env: { SMTP_URL: smtp.url, RETAIN_DAYS: '100' } });
  admin = await server.admin();
  user = await newUser(admin, { username: 'robin' });
  await admin.ok('PUT', `/admin/users/${(await newUser(admin)).user.id}`, { isActive: false });

  const slow =
    'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2e5) SELECT max(i) FROM n';
  const shared = await newReport(admin, slow, { name: 'Shared' });
  const broken = await newReport(admin, 'SELECT * FROM nowhere', { name: 'Secret broken' });
  const deleted = await newReport(admin, 'SELECT 1', { name: 'Secret deleted' });
  await newReport(admin, 'SELECT 1', { name: 'Secret idle', isActive: false });
  const mailTo = ['one@example.com', 'two@example.com'];
  const weekly = await newAutoMail(admin, { name: 'Weekly', schedule: 'Weekly', mailTo });
  const bounced = await newAutoMail(admin, {
    name: 'Secret bounced',
    schedule: 'Daily',
    mailTo: ['gone@example.com'],
  });
  await newAutoMail(admin, { name: 'Secret paused', isActive: false });
  const open = await newNamesUpload(admin, 'people');
  const restricted = await newNamesUpload(admin, 'secret_people', { restricted: true });
  await grant(admin, user, 'instant_report', shared.id, 'execute');
  await grant(admin, user, 'instant_report', deleted.id, 'read');
  await grant(admin, user, 'auto_mail', weekly.id, 'read');

  const run = await runToEnd(user, shared.id);
  const batch = await uploadNames(user, open.id, ['Ada']);
  const sent = await mailUntil(admin, weekly.id, 'sent');
  await runToEnd(admin, deleted.id);
  await admin.ok('DELETE', `/reports/instant/${deleted.id}`);
  await uploadNames(admin, open.id, ['Bo']);
  await uploadNames(admin, restricted.id, ['Cy']);
  await runToEnd(admin, broken.id);
  const failed = await mailUntil(admin, bounced.id, 'failed');
  made = { shared, weekly, bounced, run, batch, sent, failed };
});
afterAll(async () => {
  await server?.stop();
  await smtp?.stop();
});

describe('the dashboard', () => {
  const users = { total: 3, active: 2, newThisMonth: 3 };
  const upcoming = async (id: string) => ({
    reportId: id,
    at: (await admin.ok('GET', `/reports/auto-mail/${id}`)).nextRun,
  });

  test('counts everything for an admin', async () => {
    const dashboard = await admin.ok('GET', '/dashboard');
    const three = { total: 3, active: 2 };
    expect(dashboard.stats).toEqual({
      autoMailReports: three,
      instantReports: three,
      masterUploads: { total: 2, active: 2 },
      users,
    });
    expect(await admin.ok('GET', '/admin/dashboard-stats')).toEqual(dashboard.stats);
    expect(dashboard.activity.map(({ type, status }: any) => `${type} ${status}`)).toEqual([
      'automail error',
      'instant error',
      'upload success',
      'upload success',
    ]);
    expect(dashboard.failedDeliveries).toMatchObject([{ id: made.failed.id, status: 'failed' }]);
    expect(dashboard.upcomingRuns).toMatchObject([
      await upcoming(made.bounced.id),
      await upcoming(made.weekly.id),
    ]);
  });

  test('counts for a user only what they may see', async () => {
    const dashboard = await user.ok('GET', '/dashboard');
    const one = { total: 1, active: 1 };
    expect(dashboard).toMatchObject({
      stats: { autoMailReports: one, instantReports: one, masterUploads: one, users },
      activity: [{ type: 'automail' }, { type: 'upload' }, { type: 'instant' }],
      failedDeliveries: [],
      upcomingRuns: [await upcoming(made.weekly.id)],
    });
    expect(Object.keys(dashboard.status)).toEqual(['database', 'emailService', 'reportEngine']);
    expect(JSON.stringify(dashboard)).not.toMatch(/secret/i);
  });
});

describe('database administration', () => {
  test('is refused to others in the words of the screen', async () => {
    expect(await user.get('/admin/system-health')).toMatchObject({
      status: 403,
      body: { message: "You don't have permission to access database administration." },
    });
  });

  test('counts what has happened', async () => {
    const stats = await admin.ok('GET', '/admin/database-stats');
    expect(stats).toEqual({
      totalUsers: 3,
      activeUsers: 2,
      totalReports: 6,
      totalExecutions: 3,
      totalUploads: 3,
      emailsSent: 2,
      databaseSize: expect.any(Number),
      lastBackup: null,
    });
    expect(stats.databaseSize).toBeGreaterThan(100_000);
    const { createdAt } = await admin.ok('POST', '/admin/backup');
    expect((await admin.ok('GET', '/admin/database-stats')).lastBackup).toBe(createdAt);
  });

  test('lists activity newest first, under the name of whoever asked', async () => {
    const { activities, total } = await admin.list('/admin/recent-activity');
    const told = activities.map((each: any) => `${each.type} ${each.user} ${each.status}`);
    expect(told.slice(0, 8)).toEqual([
      'email_sent admin error',
      'report_run admin error',
      'upload admin success',
      'upload admin success',
      'report_run admin success',
      'email_sent admin success',
      'upload robin success',
      'report_run robin success',
    ]);
    expect([total, activities.length]).toEqual([14, 14]);
    expect((await admin.list('/admin/recent-activity', { filter: { type: 'login' } })).total).toBe(
      3,
    );
  });

  test('reports failure rates and the slowest reports, also as files', async () => {
    const report = await admin.ok('GET', '/admin/performance-report');
    expect(report).toMatchObject({
      executions: { total: 3, failed: 1, failureRate: 1 / 3 },
      deliveries: { total: 2, failed: 1, failureRate: 0.5 },
      batches: { total: 3, failed: 0, failureRate: 0 },
    });
    const ms = Date.parse(made.run.endTime) - Date.parse(made.run.startTime);
    expect(report.slowestReports).toContainEqual({
      reportId: made.shared.id,
      name: 'Shared',
      kind: 'instant_report',
      runs: 1,
      failed: 0,
      averageMs: ms,
      maxMs: ms,
    });
    expect(report.slowestReports).toContainEqual(
      expect.objectContaining({ name: 'Secret bounced', kind: 'auto_mail', failed: 1 }),
    );
    const averages = report.slowestReports.map((each: any) => each.averageMs);
    expect(averages).toEqual(averages.toSorted((a: number, b: number) => b - a));

    const file = async (format: string) =>
      (await admin.get(withQuery('/admin/performance-report', { format }))).bytes;
    expect(csvRows(await file('csv'))).toContainEqual([
      'Failure rate',
      'Executions',
      '3',
      '1',
      '33.3',
      '',
      '',
    ]);
    expect(await xlsxRows(await file('xlsx'))).toContainEqual([
      'Instant report',
      'Shared',
      1,
      0,
      0,
      ms,
      ms,
    ]);
  });

  test('searches the logs', async () => {
    const requestId = randomUUID();
    await admin.post('/admin/users', {}, { 'x-request-id': requestId });
    const found = async (filter: object) =>
      (await admin.list('/admin/logs', { filter: { q: requestId.toUpperCase(), ...filter } })).logs;
    await expect
      .poll(() => found({}))
      .toMatchObject([{ message: 'POST /api/admin/users 400', level: 'info', requestId }]);
    expect(await found({ from: daysAgo(1).toISOString(), level: 'info' })).toHaveLength(1);
    expect(await found({ level: 'error' })).toEqual([]);
    const { logs } = await admin.list('/admin/logs', { sort: ['time', 'ASC'] });
    expect(logs[0].time < logs.at(-1).time).toBe(true);
    expect(await found({ to: daysAgo(1).toISOString() })).toEqual([]);
  });

  test('cleans up each kind of file at its own age, and never an event', async () => {
    function age(folder: string, days: number): number {
      const path = join(server.dataDir, 'files', folder);
      const names = readdirSync(path);
      for (const name of names) utimesSync(join(path, name), daysAgo(days), daysAgo(days));
      return names.length;
    }
    const downloads = () =>
      Promise.all(
        [made.run.downloadUrl, made.sent.downloadUrl, made.batch.fileUrl].map(
          async (url) => (await admin.get(url)).body?.code ?? 'kept',
        ),
      );
    const cleanUp = async (key = randomUUID()) =>
      (await admin.post('/admin/cleanup-logs', undefined, { 'idempotency-key': key })).body;
    const state = openSqliteStateStore(join(server.dataDir, 'state.sqlite'));
    onTestFinished(() => state.close());
    const line = {
      level: 'info',
      role: 'all',
      message: 'An aged line',
      requestId: null,
      context: '{}',
    } as const;
    await state.appendLogs(
      [29, 31].map((days) => ({ ...line, id: `aged-${days}`, time: daysAgo(days).toISOString() })),
    );

    age('results/executions', 29);
    for (const folder of ['results/deliveries', 'uploads']) age(folder, 99);
    expect(await cleanUp()).toEqual({
      logs: 1,
      files: 0,
      message: 'Cleanup completed. Removed 1 log line and 0 files.',
    });
    expect((await admin.list('/admin/logs', { filter: { q: 'aged line' } })).logs).toMatchObject([
      { id: 'aged-29' },
    ]);

    const instant = age('results/executions', 31);
    const key = randomUUID();
    expect([await cleanUp(key), await cleanUp(key)]).toMatchObject([
      { files: instant },
      { files: instant },
    ]);
    expect(await downloads()).toEqual(['file_expired', 'kept', 'kept']);

    age('backups', 101);
    const files = age('results/deliveries', 101) + age('uploads', 101);
    expect(await cleanUp()).toMatchObject({ files });
    expect(await downloads()).toEqual(['file_expired', 'file_expired', 'file_expired']);
    expect((await admin.list('/admin/backups')).backups[0].downloadUrl).not.toBeNull();
    expect(await statusOf(admin, `/reports/executions/${made.run.id}`)).toBe('completed');
  });

  test('cleans up outbox mail that is past RETAIN_DAYS', async () => {
    const clock = testClock();
    const { mail } = await embeddedCore(server.dataDir, SECRET_KEY, clock);
    const to = ['reader@example.com'];
    for (const days of [99, 101]) {
      const subject = `${days} days old`;
      clock.set(daysAgo(days).toISOString());
      await mail.send({ messageId: subject, from: to[0], to, envelopeTo: to, subject, text: '' });
    }
    expect(await admin.ok('POST', '/admin/cleanup-logs')).toMatchObject({ files: 1 });
    expect((await admin.list('/admin/outbox')).messages).toMatchObject([
      { subject: '99 days old' },
    ]);
    expect(readdirSync(join(server.dataDir, 'files', 'outbox'))).toHaveLength(1);
  });

  test('stops showing a failed delivery once it has been sent again', async () => {
    smtp.answer('gone@example.com', 250);
    const { id } = await admin.ok('POST', `/reports/deliveries/${made.failed.id}/resend`, {});
    await expect.poll(() => statusOf(admin, `/reports/deliveries/${id}`)).toBe('sent');
    expect((await admin.ok('GET', '/dashboard')).failedDeliveries).toEqual([]);
  });
});

describe('health', () => {
  const health = () => admin.ok('GET', '/admin/system-health');
  const failing = ({ details }: any) =>
    details.filter(({ status }: any) => status === 'error').map(({ name }: any) => name);

  test('turns Email Service red at once while SMTP is stopped; dashboards share that check', async () => {
    expect(await health()).toMatchObject({ database: 'healthy', emailService: 'healthy' });
    await smtp.halt();
    const stopped = await health();
    await smtp.resume();
    expect(stopped).toMatchObject({ database: 'healthy', emailService: 'error' });
    expect(failing(stopped)).toEqual(['SMTP']);
    expect((await user.ok('GET', '/dashboard')).status).toMatchObject({ emailService: 'error' });
    expect((await health()).emailService).toBe('healthy');
  });

  describePostgres('with a data source on PostgreSQL', () => {
    test('turns Database red while it is stopped, and names it', async () => {
      const postgres = await startPostgres();
      onTestFinished(() => postgres.stop());
      const source = await admin.ok('POST', '/admin/data-sources', {
        name: 'Sales',
        url: postgres.url,
      });
      onTestFinished(() => admin.ok('DELETE', `/admin/data-sources/${source.id}`));
      expect((await health()).database).toBe('healthy');
      await postgres.halt();
      const stopped = await health();
      expect(stopped.database).toBe('error');
      expect(failing(stopped)).toEqual(['Data source Sales']);
      expect((await user.ok('GET', '/dashboard')).status).toMatchObject({
        database: 'error',
        reportEngine: 'error',
      });
    });
  });

  test('warns of the outbox, whose mail is not counted as sent', async () => {
    await server.halt();
    await server.resume({ SMTP_URL: undefined });
    const sentCount = async () => (await admin.ok('GET', '/admin/database-stats')).emailsSent;
    const before = await sentCount();
    await mailUntil(admin, made.weekly.id, 'sent');
    expect(await sentCount()).toBe(before);
    expect((await health()).emailService).toBe('warning');
  });

  test('turns Performance red at an event that the projections cannot handle', async () => {
    const { log } = await embeddedCore(server.dataDir);
    const metadata = JSON.stringify({ schemaVersion: 1 });
    await log.append('flight-1', NO_STREAM, [
      { id: randomUUID(), type: 'UserFlew', data: '{}', metadata },
    ]);
    await expect
      .poll(async () => (await health()).details.find(({ name }) => name === 'Projection lag'))
      .toMatchObject({
        status: 'error',
        message: expect.stringContaining('stopped at UserFlew, revision 0 of flight-1'),
      });
    expect((await health()).performance).toBe('error');
    expect((await user.ok('GET', '/dashboard')).status.reportEngine).toBe('error');

    const created = await admin.post('/reports/instant', { name: 'Later', query: 'SELECT 1' });
    expect([created.status, created.headers.get('x-projections-lagging')]).toEqual([201, 'true']);
    expect((await admin.list('/reports/instant', { filter: { q: 'later' } })).total).toBe(0);
  });
});
