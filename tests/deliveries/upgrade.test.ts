// The archive is a data folder that version 1.0.0 wrote. Never regenerate it. It was stopped just
// after 09:00 in Berlin on Tuesday 1 April 2025, when all its reports but "Later" had gone out.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, it, vi } from 'vitest';
import { entriesOf } from '../harness/archives.ts';
import { testClock } from '../harness/clock.ts';
import { PATIENTLY } from '../harness/mail.ts';
import { startServer, temporaryFolder } from '../harness/server.ts';

const ARCHIVE = fileURLToPath(new URL('../cases/released-data-folder.tar.gz', import.meta.url));

const RELEASED = [
  'Daily 2025-03-29_2025-03-29 03-30T07:00 sent',
  'Daily 2025-03-30_2025-03-30 03-31T07:00 sent',
  'Daily 2025-03-31_2025-03-31 04-01T07:00 sent',
  'Monthly 2025-03-01_2025-03-31 04-01T07:00 sent',
  'Quarterly 2025-01-01_2025-03-31 04-01T07:00 sent',
  'Weekly 2025-03-25_2025-03-31 04-01T07:00 sent',
];

it('neither repeats nor skips a slot of a released data folder', async ({ onTestFinished }) => {
  const DATA_DIR = temporaryFolder();
  for (const [name, bytes] of await entriesOf(ARCHIVE)) {
    mkdirSync(dirname(join(DATA_DIR, name)), { recursive: true });
    writeFileSync(join(DATA_DIR, name), bytes);
  }
  const server = await startServer({ env: { DATA_DIR }, clock: testClock('2025-04-01T08:00:00Z') });
  onTestFinished(() => server.stop());

  async function expectAdded(...added: string[]): Promise<void> {
    const admin = await server.admin();
    await vi.waitFor(async () => {
      const { deliveries } = await admin.list('/reports/deliveries', { range: [0, 99] });
      const lines = deliveries.map(
        ({ reportName, id, scheduledFor, status }: any) =>
          `${reportName} ${id.slice(37)} ${scheduledFor.slice(5, 16)} ${status}`,
      );
      expect(lines.sort()).toEqual([...RELEASED, ...added].sort());
    }, PATIENTLY);
  }

  const dueMeanwhile = 'Later 2025-03-01_2025-03-31 04-01T07:30 sent';
  await expectAdded(dueMeanwhile);

  // Each is moved to later in the cycle that it has had, and given other dates.
  const admin = await server.admin();
  const nextRuns: Record<string, string> = {};
  for (const { id, name } of (await admin.list('/reports/auto-mail')).reports) {
    const fields = { scheduleTime: '18:00', workingDay: 1, period: 'year_to_date' };
    nextRuns[name] = (await admin.ok('PUT', `/reports/auto-mail/${id}`, fields)).nextRun;
  }
  expect(nextRuns).toEqual({
    Daily: '2025-04-02T16:00:00.000Z',
    Weekly: '2025-04-08T16:00:00.000Z',
    Monthly: '2025-05-01T16:00:00.000Z',
    Later: '2025-05-01T16:00:00.000Z',
    Quarterly: '2025-07-01T16:00:00.000Z',
  });

  server.clock.advanceTo(nextRuns.Daily!);
  await expectAdded(dueMeanwhile, 'Daily 2025-04-01_2025-04-01 04-02T16:00 sent');
  expect((await (await server.admin()).list('/admin/outbox')).total).toBe(8);
});
