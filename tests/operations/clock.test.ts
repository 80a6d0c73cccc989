import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { newPath } from '../harness/archives.ts';
import { type Client, grant, newUser } from '../harness/client.ts';
import { testClock } from '../harness/clock.ts';
import { fakeClock } from '../harness/faketime.ts';
import { csvOf, deliveryWhen, newAutoMail } from '../harness/mail.ts';
import { almanac, spawnServer } from '../harness/process.ts';
import { csvRows } from '../harness/reports.ts';
import { type Env, startServer } from '../harness/server.ts';
import { emptyServices } from '../harness/services.ts';
import { until } from '../harness/wait.ts';
import { describeWith } from '../stack/skip.ts';
import { type Smtp, startSmtp } from '../stack/smtp.ts';

const describeFaked = await describeWith('libfaketime');
const describeServices = await describeWith('libfaketime', 'mongodb');
const DAY_MS = 86_400_000;
const MONTH_MS = 30 * DAY_MS;
const LONG = { timeout: 240_000 };
const DAILY = { scheduleTime: '09:00', query: 'SELECT :start_date AS day' };

/** `march('02 09:00')` */
const march = (time: string) => `2031-03-${time.replace(' ', 'T')}:00.000Z`;

let smtp: Smtp;
beforeAll(async () => void (smtp = await startSmtp()));
afterAll(() => smtp?.stop());

async function inThisProcess(start: string, env: Env) {
  const server = await startServer({ env, clock: testClock(start) });
  return { server, clock: server.clock };
}

/** Here the system's own clock is wrong, as the whole process sees it. */
async function underFaketime(start: string, env: Env) {
  const clock = await fakeClock(start);
  return { server: await spawnServer({ env: { ...env, ...clock.env } }), clock };
}

/** A server at noon on 1 March, with a daily 09:00 report that one of two users may read. */
async function site(more: Env = {}, start = inThisProcess) {
  const env = { SMTP_URL: smtp.url, SESSION_IDLE_MINUTES: '200000', ...more };
  const { server, clock } = await start(march('01 12:00'), env);
  onTestFinished(server.stop);
  const admin = await server.admin();
  const [ann, bob] = [await newUser(admin), await newUser(admin)];
  const report = await newAutoMail(admin, DAILY);
  const held = await grant(admin, ann, 'auto_mail', report.id, 'read');

  const mayRead = async (user: Client) =>
    (await user.get(`/reports/auto-mail/${report.id}`)).status === 200;
  return {
    ...{ clock, server, env, admin, ann, bob, report, held },
    live: async () => [await mayRead(ann), await mayRead(bob)],
    async audited(at?: string) {
      const filter = { resourceId: report.id, via: 'grant' };
      const { access } = await admin.list('/audit/access', { filter, ...(at && { at }) });
      return [ann, bob].map(({ user }) => access.some((row) => row.userId === user.id));
    },
    /** Takes Ann's grant, and gives Bob one. */
    async handOver(terms = {}) {
      await admin.ok('DELETE', `/admin/access/${held.id}`);
      return grant(admin, bob, 'auto_mail', report.id, 'read', terms);
    },
    health: async () =>
      (await admin.ok('GET', '/admin/system-health')).details.find(({ name }) => name === 'Clock'),
    events: (type: string) => admin.list('/audit/events', { filter: { type } }),
  };
}

/** The days that a report's mails have covered, in the order in which they came. */
function mailed(report: { mailTo: string[] }): string[] {
  return smtp.messagesTo(report.mailTo[0]!).map((mail) => csvOf(mail)[1]!.slice(5));
}

async function untilSent(admin: Client, report: any, days: string[]): Promise<void> {
  await until(() => mailed(report), days);
  const filter = { reportId: report.id, status: 'sent' };
  await until(async () => (await admin.list('/reports/deliveries', { filter })).total, days.length);
}

describeFaked('a system clock that jumps', LONG, () => {
  it('a month ahead and back leaves the audit, the schedule and health true', async () => {
    const { clock, server, admin, ann, report, live, audited, handOver, health, events } =
      await site({}, underFaketime);
    expect((await health()).status).toBe('healthy');
    const before = new Date(clock.now()).toISOString();

    clock.shift(MONTH_MS);
    await admin.ok('PUT', `/admin/users/${ann.user.id}`, { firstName: 'Later' });
    const madeAhead = await newAutoMail(admin, DAILY);
    await untilSent(admin, report, ['03-30']);
    await until(async () => (await health()).message.includes('jumped ahead by 30 days'), true);
    expect(await almanac(['cleanup'], server.env)).toMatchObject({
      code: 1,
      output: expect.stringMatching(/The clock has jumped.*reads 2031-03-31.*Nothing was removed/),
    });
    clock.shift(-MONTH_MS);

    const { grantedAt } = await handOver();
    expect(grantedAt.slice(0, 13)).toBe('2031-03-01T12');
    expect([await live(), await audited()]).toEqual([
      [false, true],
      [false, true],
    ]);
    expect(await audited(before)).toEqual([true, false]);
    expect(await audited('2031-03-01')).toEqual([false, true]);
    const { users } = await admin.list('/audit/users', { at: grantedAt });
    expect(users.map(({ firstName }) => firstName)).toContain('Later');

    await until(async () => (await events('DeliveryVoided')).total, 30);
    expect(await health()).toMatchObject({
      status: 'warning',
      message: expect.stringMatching(/went back by 30 days.*It had been ahead/),
    });
    expect((await events('ClockJumped')).total).toBe(2);
    expect(server.output()).toMatch(/jumped ahead by 30 days.*went back by 30 days/s);
    const { failedDeliveries, upcomingRuns } = await admin.ok('GET', '/dashboard');
    expect(failedDeliveries).toEqual([]);
    expect(upcomingRuns.map(({ at }) => at)).toEqual([march('02 09:00'), march('02 09:00')]);

    clock.set(march('02 09:00'));
    await untilSent(admin, report, ['03-30', '03-01']);
    await untilSent(admin, madeAhead, ['03-01']);
    const newestDay = async (path: string, list: string, time: string) =>
      (await admin.list(path))[list][0][time].slice(5, 10);
    expect([
      await newestDay('/audit/events', 'events', 'at'),
      await newestDay('/audit/evidence', 'evidence', 'at'),
      await newestDay('/admin/recent-activity', 'activities', 'timestamp'),
      await newestDay('/reports/deliveries', 'deliveries', 'requestedAt'),
    ]).toEqual(Array(4).fill('03-02'));
    for (const view of ['events', 'evidence']) {
      const [, newest] = csvRows((await admin.get(`/audit/${view}?format=csv`)).bytes);
      expect(newest.join()).toContain('2031-03-02');
    }
    await server.halt();
    clock.set(march('03 09:00'));
    await server.resume();
    await untilSent(admin, report, ['03-30', '03-01', '03-02']);
    clock.set(march('31 09:00'));
    await untilSent(admin, report, ['03-30', '03-01', '03-02', '03-30']);
    const ids = smtp.messagesTo(report.mailTo[0]).map(({ messageId }) => messageId);
    expect(new Set(ids).size).toBe(4);
    expect((await admin.ok('POST', '/audit/verify')).intact).toBe(true);
  });
});

describe('a clock that jumps', LONG, () => {
  it('ahead and back while slots are being taken up loses none of them', async () => {
    const { clock, admin } = await site();
    const reports: any[] = [];
    while (reports.length < 8) reports.push(await newAutoMail(admin, DAILY));
    clock.shift(MONTH_MS);
    await until(async () => (await admin.list('/reports/deliveries')).total > 0, true);
    clock.shift(-MONTH_MS);
    await admin.ok('POST', '/audit/seals');

    clock.set(march('02 09:00'));
    const real = () => reports.map((each) => mailed(each).filter((day) => day !== '03-30'));
    await until(real, Array(8).fill(['03-01']));
    clock.set(march('03 09:00'));
    await until(real, Array(8).fill(['03-01', '03-02']));
  });

  it('between restarts holds up no slot that fell due, no retry and no lockout', async () => {
    const { clock, server, admin, ann, report, health } = await site({ MAIL_PER_MINUTE: '600' });
    const deferred = await newAutoMail(admin, { ...DAILY, schedule: 'Quarterly' });
    smtp.answer(deferred.mailTo[0], 451);
    const { id } = await admin.ok('POST', `/reports/auto-mail/${deferred.id}/run`);
    await deliveryWhen(admin, id, ['retrying']);
    const wrongSignIn = () =>
      server.anonymous.post('/auth/login', { username: ann.user.username, password: 'wrong' });

    await server.halt();
    clock.shift(MONTH_MS);
    await server.resume();
    await untilSent(admin, report, ['03-30']);
    await until(async () => {
      const { status, retryAt } = await admin.ok('GET', `/reports/deliveries/${id}`);
      return [status, retryAt?.slice(0, 10)];
    }, ['retrying', '2031-03-31']);
    await until(async () => (await wrongSignIn()).status, 429);

    await server.halt();
    smtp.answer(deferred.mailTo[0], 250);
    clock.set(march('02 10:00'));
    await server.resume();
    await untilSent(admin, report, ['03-30', '03-01']);
    expect((await deliveryWhen(admin, id)).status).toBe('sent');
    expect((await wrongSignIn()).status).toBe(429);
    clock.set(march('02 12:00'));
    expect((await wrongSignIn()).status).toBe(401);
    expect((await health()).status).toBe('warning');
  });

  it('a month back and on again repeats no mail, and changes no earlier answer', async () => {
    const { clock, admin, report, live, audited, handOver, health, events } = await site();
    clock.set(march('02 09:00'));
    await untilSent(admin, report, ['03-01']);
    const before = new Date(clock.now()).toISOString();

    clock.shift(-MONTH_MS);
    // It expires between the wrong time and the right one.
    await handOver({ expiresAt: march('01 00:00') });
    const madeBehind = await newAutoMail(admin, DAILY);
    expect([await live(), await audited()]).toEqual([
      [false, true],
      [false, true],
    ]);
    await until(async () => (await events('ClockJumped')).total, 2);
    expect(await health()).toMatchObject({
      status: 'error',
      message: expect.stringContaining('behind the event log by 30 days'),
    });

    clock.shift(MONTH_MS);
    expect([await live(), await audited()]).toEqual([
      [false, false],
      [false, false],
    ]);
    expect(await audited(before)).toEqual([true, false]);
    expect(await audited('2031-02-15')).toEqual([false, false]);
    expect((await health()).status).toBe('warning');

    clock.set(march('03 09:00'));
    await untilSent(admin, report, ['03-01', '03-02']);
    await untilSent(admin, madeBehind, ['03-02']);
    expect((await admin.list('/reports/deliveries')).total).toBe(3);
  });

  it('ahead does not end the retries of a password mail', async () => {
    const { clock, server, ann } = await site();
    const { email, username } = ann.user;
    smtp.answer(email, 451, 1);
    await server.anonymous.ok('POST', '/auth/forgot-password', { email });
    await until(() => server.output().includes(`mail the password link for ${username}`), true);
    clock.shift(MONTH_MS);
    await until(() => smtp.messagesTo(email).length, 1);
  });

  it('over a slot of the same day and back does not repeat its mail', async () => {
    const { clock, admin, events } = await site();
    const report = await newAutoMail(admin, { ...DAILY, scheduleTime: '14:00' });
    clock.set(march('01 15:00'));
    await untilSent(admin, report, ['02-28']);
    await until(async () => (await events('ClockJumped')).total, 1);
    clock.set(march('01 12:10'));
    await until(async () => (await events('ClockJumped')).total, 2);
    const { nextRun } = await admin.ok('GET', `/reports/auto-mail/${report.id}`);
    expect(nextRun).toBe(march('02 14:00'));
    clock.set(nextRun);
    await untilSent(admin, report, ['02-28', '03-01']);
    expect(
      (await admin.list('/reports/deliveries', { filter: { reportId: report.id } })).total,
    ).toBe(2);
  });
});

// Both hold one story: a month ahead at noon on 1 March, back at 12:10 to revoke Ann's grant, and a
// grant to Bob at 15:00. The first was written by a version that dated these two in the future.
describeFaked.each(['ahead', 'mended'])('the stored log of a jump, %s', LONG, (name) => {
  it('gives true answers and the real slots, even if restored under a wrong clock', async () => {
    const archive = new URL(`../fixtures/backup-clock-${name}.tar.gz`, import.meta.url);
    const wrong = await fakeClock(march('25 12:00'));
    const SECRET_KEY = 'the-key-of-the-clock-fixture-backups';
    const env = { SECRET_KEY, DATA_DIR: newPath('data') };
    const restored = await almanac(['restore', fileURLToPath(archive)], { ...env, ...wrong.env });
    expect(restored.code).toBe(0);
    const { server, clock } = await inThisProcess(march('04 08:00'), env);
    onTestFinished(server.stop);
    let admin = await server.admin();

    const holders = async (at?: string) =>
      (await admin.list('/audit/access', { filter: { via: 'grant' }, ...(at && { at }) })).access
        .map(({ username }) => username)
        .join();
    expect(
      await Promise.all(
        [march('01 12:05'), march('01 14:00'), '2031-03-01', undefined].map(holders),
      ),
    ).toEqual(['ann', '', 'bob', 'bob']);
    const voids = () => admin.list('/audit/events', { filter: { type: 'DeliveryVoided' } });
    await until(async () => (await voids()).total, 30);

    clock.set(march('04 09:00'));
    admin = await server.admin();
    const [{ id }] = (await admin.list('/reports/auto-mail')).reports;
    const slot = `/reports/deliveries/${id}_2031-03-03_2031-03-03_2`;
    await until(async () => (await admin.get(slot)).body.status, 'sent');
    expect((await admin.ok('POST', '/audit/verify')).intact).toBe(true);
  });
});

describeServices('on the services', LONG, () => {
  it('a server whose clock stays ahead takes no slot from the others', async () => {
    const services = await emptyServices();
    onTestFinished(services.stop);
    const { clock, env, admin, report, health, events } = await site(services.env, underFaketime);
    const wrong = await fakeClock(march('31 12:00'));
    const other = await spawnServer({ env: { ...env, ...wrong.env } });
    onTestFinished(other.stop);

    await until(async () => (await events('DeliveryVoided')).total, 30);
    expect((await health()).status).not.toBe('healthy');
    clock.set(march('02 09:00'));
    await until(() => mailed(report).includes('03-01'), true);
    await deliveryWhen(admin, `${report.id}_2031-03-01_2031-03-01_2`, ['sent']);
    expect((await admin.list('/reports/deliveries')).total).toBe(31);
    expect(mailed(report).filter((day) => day !== '03-30')).toEqual(['03-01']);
  });
});
