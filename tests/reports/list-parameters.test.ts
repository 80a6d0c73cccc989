import { beforeAll, expect, it } from 'vitest';
import { refusal } from '../access/helpers.ts';
import type { Client } from '../harness/client.ts';
import { newAddress, newAutoMail, resend, runNow } from '../harness/mail.ts';
import { pdfText } from '../harness/pdf.ts';
import { csvRows, MARCH, newReport, runToEnd } from '../harness/reports.ts';
import { startServer } from '../harness/server.ts';
import { describeWith } from '../stack/skip.ts';

const describePdf = await describeWith('pdftotext');

const query = `SELECT n FROM (SELECT 1 AS n UNION SELECT 2 UNION SELECT 3)
  WHERE n IN (:shops) AND n >= :least ORDER BY n`;
const SHOPS = { name: 'shops', label: 'Shops', type: 'number', multiple: true, default: [1, 2] };
const LEAST = { name: 'least', label: 'Least', type: 'number', default: 0 };
const parameters = [SHOPS, LEAST];
const numbers = (count: number) => Array.from({ length: count }, (_, at) => at);

let admin: Client;
beforeAll(async () => {
  admin = await (await startServer()).admin();
});

const cellsOf = async ({ downloadUrl }) => csvRows((await admin.get(downloadUrl)).bytes).flat();

it('runs with its default, with a list or with one value', async () => {
  const report = await newReport(admin, query, { parameters });
  expect(report.parameters).toEqual(parameters);
  for (const [given, shops] of [
    [undefined, ['1', '2']],
    [
      [3, '1', 3],
      ['3', '1'],
    ],
    [2, ['2']],
  ] as const) {
    const run = await runToEnd(admin, report.id, { parameters: { shops: given } });
    expect(run).toMatchObject({ parameters: { shops, least: '0' }, isPrivate: false });
    expect(await cellsOf(run)).toEqual(['n', ...shops.toSorted()]);
  }
  const preview = { query, parameters: { shops: [2, 3], least: 3 } };
  expect((await admin.ok('POST', '/reports/preview', preview)).rows).toEqual([['3']]);
});

it('names what is wrong with a list', async () => {
  const words = { name: 'words', type: 'text', multiple: true, default: 'a' };
  const { id } = await newReport(admin, query, { parameters: [...parameters, words] });
  for (const [values, message] of [
    [{ shops: [] }, 'Shops needs at least one value'],
    [{ shops: [1, 'x'] }, 'Shops has the value "x", which must be a number, such as 1250.5'],
    [{ shops: numbers(1001) }, 'Shops has 1001 values, and the limit is 1000'],
    [{ least: [1] }, 'Least takes one value, not a list'],
    [
      { words: numbers(300).map((n) => String(n).padEnd(1000, 'x')) },
      "The parameters' lists together are over the limit of 204800 bytes",
    ],
  ]) {
    const body = { ...MARCH, parameters: values };
    expect(refusal(await admin.post(`/reports/instant/${id}/execute`, body))).toEqual([
      400,
      message,
    ]);
  }
  const edit = (changed: object[]) => admin.put(`/reports/instant/${id}`, { parameters: changed });
  expect((await edit([SHOPS, { ...LEAST, multiple: true }])).body.errors.query).toMatch(
    /^:least is a list/,
  );
  expect((await edit([{ ...SHOPS, multiple: false }, LEAST])).body.message).toBe(
    'The default of Shops takes one value, not a list',
  );
});

it('is mailed with its default, and a resend follows a default that was mended', async () => {
  const address = newAddress();
  const mail = { mailTo: [address], mailSubject: 'Shops {{parameters.shops}}' };
  const report = await newAutoMail(admin, { query, parameters, ...mail });
  const first = await runNow(admin, report);
  expect(first.parameters).toEqual({ shops: ['1', '2'], least: '0' });
  expect(await cellsOf(first)).toEqual(['n', '1', '2']);
  const { messages } = await admin.list('/admin/outbox');
  expect(messages.find(({ to }) => to.includes(address)).subject).toBe('Shops 1, 2');

  const added = newAddress();
  await admin.ok('PUT', `/reports/auto-mail/${report.id}`, {
    mailTo: [address, added],
    parameters: [{ ...SHOPS, default: [3] }, LEAST],
  });
  expect(await cellsOf(await resend(admin, first, { recipients: [added] }))).toEqual(['n', '3']);
});

describePdf('a PDF', () => {
  it('names the first values of a long list, counts the rest, and quotes a value with a comma', async () => {
    const values = ['East, West', 'North', '12" pipes'];
    const areas = { name: 'areas', label: 'Areas', type: 'text', multiple: true, default: values };
    const report = await newReport(admin, query, { parameters: [...parameters, areas] });
    const run = await runToEnd(admin, report.id, { parameters: { shops: numbers(1000) } });
    const text = (await pdfText((await admin.get(run.pdfUrl)).bytes)).replace(/\s+/g, ' ');
    expect(text).toMatch(/Shops 0, 1, 2, .* 221 and 778 more/);
    expect(text).toContain('Areas "East, West", North, "12"" pipes"');
  });
});
