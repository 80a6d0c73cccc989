import { randomUUID } from 'node:crypto';
import { readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { cleanUpIfDue } from '../../scheduler/upkeep.ts';
import { newUser } from '../harness/client.ts';
import { embeddedCore } from '../harness/embedded-core.ts';
import { newAutoMail } from '../harness/mail.ts';
import { almanac } from '../harness/process.ts';
import { endOf, MARCH, newReport, runToEnd } from '../harness/reports.ts';
import { ENDLESS, ownServer } from './sockets.ts';

const DAY_MS = 24 * 60 * 60 * 1000;

function age(dataDir: string, folder: string, days: number): void {
  const path = join(dataDir, 'files', folder);
  const then = new Date(Date.now() - days * DAY_MS);
  for (const name of readdirSync(path)) utimesSync(join(path, name), then, then);
}

describe('waiting runs', () => {
  const LIMITS = { MAX_WAITING_RUNS: '3', MAX_CONCURRENT_QUERIES: '1' };

  test('are refused past the limit, for that user alone, until one is cancelled', async () => {
    const admin = await (await ownServer(LIMITS)).admin();
    const [endless, quick] = [await newReport(admin, ENDLESS), await newReport(admin, 'SELECT 1')];
    const start = (key = randomUUID()) =>
      admin.post(`/reports/instant/${endless.id}/execute`, MARCH, { 'idempotency-key': key });
    const key = randomUUID();
    const first = await start(key);
    const others = await Promise.all([start(), start(), start(), start()]);
    expect(others.map(({ status }) => status).toSorted()).toEqual([202, 202, 429, 429]);
    expect((await start()).body.message).toMatch(/limit is 3 for each user.*MAX_WAITING_RUNS/);
    expect((await admin.post('/reports/preview', { query: 'SELECT 1' })).status).toBe(429);
    expect((await admin.list('/reports/executions')).total).toBe(3);
    expect((await start(key)).body.id).toBe(first.body.id);
    expect((await runToEnd(await newUser(admin, { role: 'admin' }), quick.id)).status).toBe(
      'completed',
    );

    const waiting = others.find(({ status }) => status === 202).body;
    await admin.ok('POST', `/reports/executions/${waiting.id}/cancel`);
    await expect.poll(async () => (await start()).status).toBe(202);
    expect((await endOf(admin, waiting.id)).status).toBe('cancelled');
    expect((await admin.ok('GET', `/reports/executions/${first.body.id}`)).status).toBe('running');
  });

  test('of Run Now are refused past the limit, for that report alone', async () => {
    const admin = await (await ownServer(LIMITS)).admin();
    const [one, other] = [await newAutoMail(admin, { query: ENDLESS }), await newAutoMail(admin)];
    const answers = [];
    for (const { id } of [one, one, one, one, other])
      answers.push(await admin.post(`/reports/auto-mail/${id}/run`, MARCH));
    expect(answers.map(({ status }) => status)).toEqual([202, 202, 202, 429, 202]);
    expect(answers[3].body.message).toContain('MAX_WAITING_RUNS');
  });
});

test('refused requests fill neither a minute of the log nor its store', async () => {
  const server = await ownServer();
  const admin = await server.admin();
  await Promise.all(Array.from({ length: 200 }, () => server.anonymous.get('/dashboard')));
  await admin.get('/reports/instant/unknown');
  const stored = async (q: string) => (await admin.list('/admin/logs', { filter: { q } })).total;
  await expect.poll(() => stored('/api/reports/instant/:id 404')).toBe(1);
  expect(await stored('/api/dashboard 401')).toBe(60);
  expect(await stored('More than 60 requests without a sign-in')).toBe(1);

  await server.halt();
  await server.resume({ MAX_LOG_LINES: '2' });
  await expect.poll(() => stored('was cut to 2 lines')).toBe(1);
  expect([await stored('/api/dashboard 401'), await stored('Stopping')]).toEqual([0, 1]);
});

describe('cleanup', () => {
  test('runs from a shell beside a server, and by itself only with AUTO_CLEANUP', async () => {
    const server = await ownServer();
    const admin = await server.admin();
    const { id } = await newReport(admin, 'SELECT 1');
    async function agedDownload() {
      const { downloadUrl } = await runToEnd(admin, id);
      age(server.dataDir, 'results/executions', 31);
      return async () => (await admin.get(downloadUrl)).body?.code ?? 'kept';
    }

    const first = await agedDownload();
    await server.halt();
    await server.resume();
    expect(await almanac(['cleanup'], server.env)).toMatchObject({
      code: 0,
      stdout: 'Cleanup completed. Removed 0 log lines and 1 file.\n',
    });
    expect(await first()).toBe('file_expired');

    const second = await agedDownload();
    await server.halt();
    await server.resume({ AUTO_CLEANUP: '1' });
    await expect.poll(second).toBe('file_expired');
  });

  test("a shell removes nothing under a shorter RETAIN_DAYS than the server's, unless forced", async () => {
    const server = await ownServer({ RETAIN_DAYS: '3650' });
    const admin = await server.admin();
    await runToEnd(admin, (await newReport(admin, 'SELECT 1')).id);
    age(server.dataDir, 'results/executions', 31);
    const shell = { ...server.env, RETAIN_DAYS: '400' };
    expect(await almanac(['cleanup'], shell)).toMatchObject({
      code: 1,
      output: expect.stringContaining('RETAIN_DAYS is 400 here, but 3650 on the server'),
    });
    expect((await almanac(['cleanup', '--force'], shell)).stdout).toContain('and 1 file.');
  });

  test('runs by itself once a day, and a clock that leaps ahead costs no evidence', async () => {
    const core = await embeddedCore();
    await core.files.write('uploads/evidence', [Buffer.from('a')]);
    age(core.dataDir, 'uploads', 396.5);
    const start = Date.now();
    onTestFinished(() => void vi.useRealTimers());
    async function lookAfter(days: number) {
      vi.useFakeTimers({ toFake: ['Date'], now: start + days * DAY_MS });
      await cleanUpIfDue(core);
      const cleanups = await core.log.readStream('activity-system');
      return [cleanups.length, (await core.files.stat('uploads/evidence')) ? 'kept' : 'removed'];
    }
    expect(await lookAfter(0)).toEqual([1, 'kept']);
    expect(await lookAfter(0.9)).toEqual([1, 'kept']);
    expect(await lookAfter(1)).toEqual([2, 'kept']);
    expect(await lookAfter(3650)).toEqual([3, 'kept']);
    expect(await lookAfter(2)).toEqual([4, 'kept']);
    expect(await lookAfter(4)).toEqual([5, 'removed']);
  });
});
