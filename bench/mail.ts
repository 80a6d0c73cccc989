import assert from 'node:assert/strict';
import pLimit from 'p-limit';
import type { Client } from '../tests/harness/client.ts';
import { spawnServer } from '../tests/harness/process.ts';
import type { Env } from '../tests/harness/server.ts';
import { type ReceivedMail, startSmtp } from '../tests/stack/smtp.ts';
import { duration, type Figure, note } from './figures.ts';
import { withServices } from './services.ts';
import { until } from './timing.ts';
import { withSales } from './transfer/sales.ts';
import { cpuMsOf } from './usage.ts';

const REPORTS = 1000;
const ROWS = 20;
const MINUTE_MS = 60_000;
const SET_UP_MS = 45_000;

async function schedule(admin: Client, dueAt: number): Promise<void> {
  const numbers = Array.from({ length: REPORTS }, (_, number) => number);
  await pLimit(16).map(numbers, (number) =>
    admin.ok('POST', '/reports/auto-mail', {
      name: `Report ${number}`,
      mailFrom: 'reports@example.com',
      mailTo: [`reader${number}@example.com`],
      mailSubject: String(number),
      mailBody: 'The figures are attached.',
      query: `SELECT * FROM sales WHERE id > ${number} ORDER BY id LIMIT ${ROWS}`,
      schedule: 'Daily',
      scheduleTime: new Date(dueAt).toISOString().slice(11, 16),
    }),
  );
  assert.ok(Date.now() < dueAt, 'The reports were not all made before they fell due');
}

/** Each report came once, to its own reader, with its own rows and a workbook. */
function check(messages: ReceivedMail[]): void {
  assert.equal(messages.length, REPORTS);
  assert.equal(new Set(messages.map(({ subject }) => subject)).size, REPORTS);
  for (const { subject, envelope, attachments } of messages) {
    assert.deepEqual(envelope.to, [`reader${subject}@example.com`]);
    assert.ok(attachments.some(({ filename }) => filename?.endsWith('.xlsx')));
    const csv = attachments.find(({ filename }) => filename?.endsWith('.csv'))?.content;
    const ids = String(csv).split('\r\n').slice(1, -1).map(parseFloat);
    assert.deepEqual(
      ids,
      Array.from({ length: ROWS }, (_, row) => Number(subject) + row + 1),
    );
  }
}

async function sendAllAtOnce(stores: string, env: Env): Promise<Figure> {
  let lastAt = 0;
  const smtp = await startSmtp({ onMessage: () => void (lastAt = Date.now()) });
  const server = await spawnServer({ env: { ...env, SMTP_URL: smtp.url } });
  const admin = await server.admin();
  const dueAt = Math.ceil((Date.now() + SET_UP_MS) / MINUTE_MS) * MINUTE_MS;
  await schedule(admin, dueAt);
  note(`${stores}: the reports are due in ${duration(dueAt - Date.now())}`);
  const cpuBefore = cpuMsOf(server.pid());
  await until('the mail', async () => smtp.messages.length >= REPORTS);
  const sent = { filter: { status: 'sent' }, range: [0, 0] };
  await until(
    'every delivery to be on record',
    async () => (await admin.list('/reports/deliveries', sent)).total === REPORTS,
  );
  const ms = lastAt - dueAt;
  note(`${stores}: ${duration(ms)}, ${duration(cpuMsOf(server.pid()) - cpuBefore)} of CPU`);
  // A graceful stop finishes the work in hand, so a second copy on its way would arrive.
  await server.halt('SIGTERM');
  await Promise.all([server.stop(), smtp.stop()]);
  check(smtp.messages);
  const work = `1,000 reports due at once, each sent once, ${stores}`;
  return { work, measured: duration(ms), target: '≤ 60 s', met: ms <= MINUTE_MS };
}

export function measureMail(): Promise<Figure[]> {
  return withSales(async (sales) => {
    await sales.create('sales', REPORTS + ROWS);
    const warehouse = { WAREHOUSE_URL: sales.url };
    return [
      await sendAllAtOnce('embedded', warehouse),
      await withServices(async ({ emptyStores }) =>
        sendAllAtOnce('services', { ...warehouse, ...(await emptyStores()).env }),
      ),
    ];
  });
}
