import { readFileSync } from 'node:fs';
import pg from 'pg';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { newPath } from '../harness/archives.ts';
import type { Client } from '../harness/client.ts';
import {
  backDate,
  csvOf,
  deliveryWhen,
  newAddress,
  newAutoMail,
  PATIENTLY,
} from '../harness/mail.ts';
import { almanac, type ServerProcess, spawnServer } from '../harness/process.ts';
import { SECRET_KEY, type Server, startServer } from '../harness/server.ts';
import { newPostgresDatabase } from '../stack/shared.ts';
import { describeWith } from '../stack/skip.ts';
import { type Smtp, startSmtp } from '../stack/smtp.ts';

const describePg = await describeWith('postgres');
const CASES = JSON.parse(readFileSync(new URL('../cases/schedules.json', import.meta.url), 'utf8'));
const DAY_MS = 86_400_000;

/** The SMTP server takes these addresses' mail, and answers only when the promise resolves. */
const held = new Map<string, Promise<void>>();
let smtp: Smtp;
/** One server's clock is moved, while the other is killed and started. */
let steady: Server;
let shaken: ServerProcess;

beforeAll(async () => {
  smtp = await startSmtp({ onMessage: ({ envelope }) => held.get(envelope.to[0]!) });
  const env = { SMTP_URL: smtp.url };
  [steady, shaken] = await Promise.all([startServer({ env }), spawnServer({ env })]);
});

afterAll(async () => {
  await Promise.all([steady?.stop(), shaken?.stop()]);
  await smtp?.stop();
});

function hold(address: string): () => void {
  let release = () => {};
  held.set(address, new Promise((resolve) => (release = resolve)));
  return release;
}

function arrival(address: string) {
  return vi.waitUntil(() => smtp.messagesTo(address)[0], PATIENTLY);
}

function dayBefore(instant: string, days = 1): string {
  return new Date(Date.parse(instant) - days * DAY_MS).toISOString().slice(0, 10);
}

async function run(admin: Client, report: any): Promise<string> {
  return (await admin.ok('POST', `/reports/auto-mail/${report.id}/run`)).id;
}

/** A report's deliveries, oldest slot first, once they have come to these statuses. */
function historyWhen(admin: Client, reportId: string, statuses: string[]) {
  return vi.waitFor(async () => {
    const { deliveries } = await admin.list('/reports/deliveries', {
      filter: { reportId },
      sort: ['scheduledFor', 'ASC'],
    });
    expect(deliveries.map(({ status }: any) => status)).toEqual(statuses);
    return deliveries;
  }, PATIENTLY);
}

/** A daily report made three days ago, whose three slots passed while the server was stopped. */
function backDatedReport() {
  return backDate(shaken.dataDir, 3 * DAY_MS, { query: 'SELECT :start_date AS day' });
}

/** The next whole minute that leaves half a minute to save a report in. */
function nextSlot(): string {
  return new Date(Math.ceil((steady.clock.now() + 30_000) / 60_000) * 60_000).toISOString();
}

async function expectMailAt(slot: string, fields: Record<string, unknown>) {
  const admin = await steady.admin();
  const report = await newAutoMail(admin, { ...fields, scheduleTime: slot.slice(11, 16) });
  expect(report.nextRun).toBe(slot);
  // The slot comes while the scheduler is watching.
  steady.clock.advance(Date.parse(report.nextRun) - steady.clock.now() - 1000);
  const mail = await arrival(report.mailTo[0]);
  const [delivery] = await historyWhen(admin, report.id, ['sent']);
  const day = dayBefore(report.nextRun);
  expect(delivery).toMatchObject({
    trigger: 'schedule',
    scheduledFor: report.nextRun,
    endDate: day,
  });
  expect(delivery.requestedAt >= report.nextRun).toBe(true);
  expect(smtp.messagesTo(report.mailTo[0])).toHaveLength(1);
  return { lines: csvOf(mail), day };
}

describe('schedules', () => {
  it('previews the runs of every case', async () => {
    const admin = await steady.admin();
    for (const { name, schedule, from, runs } of CASES) {
      const preview = await admin.ok('POST', '/reports/schedule-preview', {
        ...schedule,
        from,
        count: runs.length,
      });
      const expected = runs.map(([at, startDate, endDate]: string[]) => ({
        at: new Date(at!).toISOString(),
        startDate,
        endDate,
      }));
      expect(preview.runs, name).toEqual(expected);
    }
  });

  it("mails the next minute's report once, from SQLite", async () => {
    const slot = nextSlot();
    const dayAt = (days: number) => dayBefore(slot, -days);
    const query = `SELECT column1 AS day, column2 AS total
      FROM (VALUES ('${dayAt(-2)}', 5), ('${dayAt(-1)}', 7), ('${dayAt(0)}', 9))
      WHERE column1 BETWEEN :start_date AND :end_date`;
    const { lines, day } = await expectMailAt(slot, { query });
    expect(lines).toEqual(['day,total', `${day},7`]);
  });

  describePg('on PostgreSQL', () => {
    it("mails the next minute's report once, beside a slow one", async () => {
      const url = await newPostgresDatabase();
      const client = new pg.Client(url);
      await client.connect();
      await client.query(
        `CREATE TABLE sales AS SELECT current_date + n AS day, 1234567890123456.78 AS total FROM generate_series(-3, 3) n`,
      );
      await client.end();
      const admin = await steady.admin();
      const source = await admin.ok('POST', '/admin/data-sources', { name: 'Sales', url });
      const dataSourceId = source.id;
      const slow = await run(
        admin,
        await newAutoMail(admin, { query: 'SELECT pg_sleep(300)', dataSourceId }),
      );
      const query = 'SELECT * FROM sales WHERE day BETWEEN :start_date AND :end_date';
      const { lines, day } = await expectMailAt(nextSlot(), { query, dataSourceId });
      expect(lines).toEqual(['day,total', `${day},1234567890123456.78`]);
      expect((await admin.ok('GET', `/reports/deliveries/${slow}`)).status).toBe('running');
    });
  });

  describe('across restarts', () => {
    it('after kill -9 repeats only the mail whose answer was not recorded', async () => {
      const admin = await shaken.admin();
      const mailTo = [newAddress(), newAddress(), newAddress()];
      const [recorded, unanswered, untouched] = mailTo as [string, string, string];
      const release = hold(unanswered);
      const releaseNotice = hold(admin.user.email);
      const id = await run(
        admin,
        await newAutoMail(admin, {
          query: `SELECT '${unanswered}' AS owner, random() AS luck`,
          mailTo,
          burstColumn: 'owner',
        }),
      );
      const first = await arrival(unanswered);
      await shaken.halt('SIGKILL');
      release();
      await shaken.resume();

      expect((await deliveryWhen(admin, id)).status).toBe('sent');
      expect([recorded, unanswered, untouched].map((each) => smtp.messagesTo(each).length)).toEqual(
        [1, 2, 1],
      );
      const repeat = smtp.messagesTo(unanswered)[1];
      expect(repeat?.messageId).toBe(first.messageId);
      expect(csvOf(repeat)).toEqual(csvOf(first));

      // The notice is owed until its answer is recorded too.
      const notice = await arrival(admin.user.email);
      await shaken.halt('SIGKILL');
      releaseNotice();
      await shaken.resume();
      expect(
        (await vi.waitUntil(() => smtp.messagesTo(admin.user.email)[1], PATIENTLY)).messageId,
      ).toBe(notice.messageId);
      expect(smtp.messagesTo(recorded)).toHaveLength(1);
    });

    it('finishes the mail in hand on SIGTERM, and catches up after downtime', async () => {
      const admin = await shaken.admin();
      const report = await newAutoMail(admin);
      const release = hold(report.mailTo[0]);
      const id = await run(admin, report);
      await arrival(report.mailTo[0]);
      const exit = shaken.halt('SIGTERM');
      await vi.waitUntil(() => shaken.output().includes('Stopping'), PATIENTLY);
      release();
      expect(await exit).toBe(0);

      const { reportId, address } = await backDatedReport();
      await shaken.resume();
      const [oldest, , latest] = await historyWhen(admin, reportId, ['missed', 'missed', 'sent']);
      expect(smtp.messagesTo(address).map(csvOf)).toEqual([
        ['day', dayBefore(latest.scheduledFor)],
      ]);
      await deliveryWhen(
        admin,
        (await admin.ok('POST', `/reports/deliveries/${oldest.id}/resend`)).id,
      );
      expect(csvOf(smtp.messagesTo(address)[1])).toEqual([
        'day',
        dayBefore(latest.scheduledFor, 3),
      ]);

      expect((await deliveryWhen(admin, id)).status).toBe('sent');
      expect(smtp.messagesTo(report.mailTo[0])).toHaveLength(1);
    });

    it('sends nothing from before a restore', async () => {
      const admin = await shaken.admin();
      const report = await newAutoMail(admin);
      smtp.answer(report.mailTo[0], 451);
      const id = await run(admin, report);
      const { retryAt } = await deliveryWhen(admin, id, ['retrying']);
      await shaken.halt();
      smtp.answer(report.mailTo[0], 250);

      const { reportId, address } = await backDatedReport();
      const [archive, DATA_DIR] = [newPath(), newPath('data')];
      expect((await almanac(['backup', archive], shaken.env)).code).toBe(0);
      expect((await almanac(['restore', archive], { SECRET_KEY, DATA_DIR })).code).toBe(0);
      const restored = await startServer({ env: { SMTP_URL: smtp.url, DATA_DIR } });
      restored.clock.advanceTo(retryAt);
      const again = await restored.admin();
      const slots = await historyWhen(again, reportId, ['missed', 'missed', 'missed']);
      for (const delivery of [...slots, await deliveryWhen(again, id, ['missed'])]) {
        expect(delivery).toMatchObject({
          error: expect.stringContaining('before a backup was restored'),
          canResend: true,
        });
      }
      expect([...smtp.messagesTo(address), ...smtp.messagesTo(report.mailTo[0])]).toEqual([]);
    });
  });
});
