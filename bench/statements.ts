import assert from 'node:assert/strict';
import type { Delivery } from '../contracts/deliveries.ts';
import type { Client } from '../tests/harness/client.ts';
import { spawnServer } from '../tests/harness/process.ts';
import { type ReceivedMail, startSmtp } from '../tests/stack/smtp.ts';
import { againstFloor, duration, type Figure, megabytes, note, whole } from './figures.ts';
import { median, timed, until } from './timing.ts';
import { withSales } from './transfer/sales.ts';
import { cpuMsOf, memoryOf, peakMemoryDuring } from './usage.ts';

const ROWS_EACH = 20;
const FLAT = 1.25;
const LIMIT_MS = 30 * 60_000;
const MAIL = { mailFrom: 'reports@example.com', mailBody: 'Attached.', schedule: 'Monthly' };

interface Sent {
  msEach: number;
  cpuMsEach: number;
  memory: number;
  /** How long an ordinary report took to arrive, before the statements and among them. */
  otherAlone: number;
  otherAmong: number;
}

/** A customer's rows are spread over the whole result. */
function statementsFor(customers: number, attachments: string[]): object {
  const query = `SELECT id % ${customers} AS customer_no, 'c' || id % ${customers} || '@example.com' AS email,
    id, sold_on, quantity, amount FROM sales WHERE id <= ${customers * ROWS_EACH} ORDER BY id`;
  return {
    ...MAIL,
    name: 'Statements',
    sections: [{ query, columns: [{ name: 'amount', format: '#,##0.00', total: 'sum' }] }],
    burstRecipients: 'data',
    burstColumn: 'email',
    burstKeyColumn: 'customer_no',
    mailSubject: 'Statement',
    attachments,
  };
}

/** Gives the customer whose statement it is, if it has all of their rows and no other. */
function checked(
  { envelope, attachments }: ReceivedMail,
  customers: number,
  files: number,
): number {
  const customer = Number(/\d+/.exec(envelope.to.join()));
  assert.equal(attachments.length, files);
  const csv = attachments.find(({ filename }) => filename?.endsWith('.csv'))?.content;
  const ids = String(csv)
    .split('\r\n')
    .slice(1, -1)
    .map((line) => Number(line.split(',')[2]));
  const first = customer || customers;
  assert.deepEqual(
    ids,
    Array.from({ length: ROWS_EACH }, (_, row) => first + row * customers),
  );
  return customer;
}

async function run(admin: Client, reportId: string, everyMs: number): Promise<void> {
  const { id } = await admin.ok('POST', `/reports/auto-mail/${reportId}/run`, {});
  const { status, error } = await until(
    'the delivery',
    async () => {
      const delivery: Delivery = await admin.ok('GET', `/reports/deliveries/${id}`);
      return delivery.finishedAt !== null && delivery;
    },
    { everyMs, limitMs: LIMIT_MS },
  );
  assert.equal(status, 'sent', error ?? undefined);
}

async function send(warehouseUrl: string, customers: number, attachments: string[]): Promise<Sent> {
  const arrived: number[] = [];
  const smtp = await startSmtp({
    onMessage(mail) {
      if (mail.subject === 'Statement') arrived.push(checked(mail, customers, attachments.length));
      smtp.messages.length = 0;
    },
  });
  const server = await spawnServer({ env: { WAREHOUSE_URL: warehouseUrl, SMTP_URL: smtp.url } });
  const admin = await server.admin();
  const create = async (fields: object): Promise<string> =>
    (await admin.ok('POST', '/reports/auto-mail', fields)).id;
  const statements = await create(statementsFor(customers, attachments));
  const other = await create({
    ...MAIL,
    name: 'Other',
    query: 'SELECT 1 AS one',
    mailTo: ['other@example.com'],
    mailSubject: 'Other',
    attachments,
  });
  async function timeOther(): Promise<number> {
    const times: number[] = [];
    for (let round = 0; round < 5; round++) times.push(await timed(() => run(admin, other, 10)));
    return median(times);
  }

  const otherAlone = await timeOther();
  const [idle, cpuBefore] = [memoryOf(server.pid()), cpuMsOf(server.pid())];
  let [ms, otherAmong] = [0, 0];
  const peak = await peakMemoryDuring(server.pid(), async () => {
    const among = until('half of the mails', async () => arrived.length > customers / 2, {
      limitMs: LIMIT_MS,
    }).then(timeOther);
    [ms, otherAmong] = await Promise.all([timed(() => run(admin, statements, 200)), among]);
  });
  const cpuMs = cpuMsOf(server.pid()) - cpuBefore;
  await Promise.all([server.stop(), smtp.stop()]);
  assert.deepEqual([arrived.length, new Set(arrived).size], [customers, customers]);
  note(
    `${whole(customers)} statements (${attachments}): ${duration(ms)}, ${duration(cpuMs)} of CPU, ${megabytes(peak - idle)}`,
  );
  return {
    msEach: ms / customers,
    cpuMsEach: cpuMs / customers,
    memory: peak - idle,
    otherAlone,
    otherAmong,
  };
}

export function measureStatements(attachments: string[]): Promise<Figure[]> {
  return withSales(async (sales) => {
    await sales.create('sales', 10_000 * ROWS_EACH);
    const [few, many] = [
      await send(sales.url, 1000, attachments),
      await send(sales.url, 10_000, attachments),
    ];
    const files = attachments.includes('pdf') ? 'with a PDF' : 'with a CSV file';
    const other = againstFloor(
      'Another report in their midst, against alone',
      many.otherAmong,
      many.otherAlone,
      Infinity,
    );
    return [
      againstFloor(
        `Time for each of 10,000 statements ${files}, against 1,000`,
        many.msEach,
        few.msEach,
        FLAT,
      ),
      againstFloor('Processor time for each', many.cpuMsEach, few.cpuMsEach, FLAT),
      { ...other, target: '< 1 s', met: many.otherAmong < 1000 },
      {
        work: 'Memory over idle for 10,000; for 1,000',
        measured: `${megabytes(many.memory)}; ${megabytes(few.memory)}`,
        target: 'none',
        met: true,
      },
    ];
  });
}
