import { expect, it, onTestFinished, vi } from 'vitest';
import { csvOf, newAutoMail, PATIENTLY } from '../harness/mail.ts';
import { pdfText } from '../harness/pdf.ts';
import { spawnServer } from '../harness/process.ts';
import { MARCH } from '../harness/reports.ts';
import { describeWith } from '../stack/skip.ts';
import { startSmtp } from '../stack/smtp.ts';
import { logText, newTable } from './helpers.ts';

/** `STATEMENTS=2000` runs it at the size of a month end. */
const COUNT = Number(process.env.STATEMENTS ?? 150);
const ROWS_EACH = 3;
const timeout = 120_000 + 300 * COUNT;

const addressOf = (customer: number) => `accounts.${customer}@customers.example`;
const invoicesOf = (customer: number) =>
  Array.from({ length: ROWS_EACH }, (_, row) => `INV-${customer}-${row}`);

(await describeWith('pdftotext'))('statements', () => {
  it(
    'reach everyone with only their own rows, though the mailer is killed twice',
    { timeout },
    async () => {
      const inHand: string[] = [];
      let restarting: Promise<void> | undefined;
      const smtp = await startSmtp({
        // The worst moment: the server has the mail, and the mailer has not heard so.
        async onMessage({ envelope }) {
          if (![COUNT / 3, (2 * COUNT) / 3].map(Math.round).includes(smtp.messages.length)) return;
          inHand.push(...envelope.to);
          await server.halt('SIGKILL');
          restarting = server.resume();
        },
      });
      const server = await spawnServer({ env: { SMTP_URL: smtp.url } });
      onTestFinished(async () => void (await Promise.all([server.stop(), smtp.stop()])));
      const customers = Array.from({ length: COUNT }, (_, customer) => customer);
      const rows = invoicesOf(0).flatMap((_, row) =>
        customers.map((customer) => [
          `C${customer}`,
          addressOf(customer),
          invoicesOf(customer)[row],
          customer + row,
        ]),
      );
      const table = newTable(server, ['customer', 'email', 'invoice', 'amount'], rows);
      const admin = await server.admin();
      const report = await newAutoMail(admin, {
        query: undefined,
        sections: [
          {
            query: `SELECT * FROM ${table.name}`,
            columns: [{ name: 'amount', total: 'sum', format: '0.00' }],
          },
        ],
        mailTo: [],
        burstRecipients: 'data',
        burstColumn: 'email',
        burstKeyColumn: 'customer',
        mailSubject: 'Statement {{row.customer}}',
        attachments: ['pdf', 'csv'],
      });
      const { id } = await admin.ok('POST', `/reports/auto-mail/${report.id}/run`, MARCH);

      await vi.waitFor(() => expect(smtp.messages.length).toBeGreaterThanOrEqual(COUNT + 2), {
        ...PATIENTLY,
        timeout,
      });
      await restarting;
      await vi.waitFor(
        async () =>
          expect(await admin.ok('GET', `/reports/deliveries/${id}`)).toMatchObject({
            status: 'sent',
            counts: { mails: COUNT, sent: COUNT },
          }),
        PATIENTLY,
      );
      expect(inHand).toHaveLength(2);
      for (const customer of customers) {
        const [mail, ...repeats] = smtp.messagesTo(addressOf(customer));
        expect(repeats.map(({ messageId }) => messageId)).toEqual(
          inHand.includes(addressOf(customer)) ? [mail.messageId] : [],
        );
        expect([mail.subject, mail.envelope.to.length]).toEqual([`Statement C${customer}`, 1]);
        const pdf = await pdfText(
          mail.attachments.find(({ filename }) => filename.endsWith('.pdf')).content,
        );
        for (const text of [pdf, mail.text, mail.html as string, csvOf(mail).join()])
          expect(text.match(/INV-\d+-\d/g)).toEqual(invoicesOf(customer));
        expect(pdf).toMatch(new RegExp(`Total\\s+${3 * customer + 3}\\.00`));
      }
      expect(logText(server)).toContain('SplitMailAttempted');
      expect(logText(server) + server.output()).not.toMatch(/customers\.example|accounts\.\d/);
    },
  );
});
