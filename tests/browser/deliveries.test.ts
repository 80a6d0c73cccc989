import type { Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import type { Client } from '../harness/client.ts';
import { backDate, csvOf, newAddress, newAutoMail, runNow, zoneAtNoon } from '../harness/mail.ts';
import { type Server, startServer } from '../harness/server.ts';
import { until } from '../harness/wait.ts';
import { describeWith } from '../stack/skip.ts';
import { type Smtp, startSmtp } from '../stack/smtp.ts';
import {
  click,
  dialog,
  expectAccessible,
  expectCount,
  expectFitsPhone,
  expectText,
  fill,
  openPage,
} from './harness.ts';
import { AS_ADMIN, card, cellsOf, region } from './report-screens.ts';
import { expectTableFits, headings, sortBy } from './tables.ts';

const describe = await describeWith('chromium');

describe('What the screens say of deliveries', () => {
  let smtp: Smtp;
  let server: Server;
  let admin: Client;
  beforeAll(async () => {
    smtp = await startSmtp();
    server = await startServer({ env: { SMTP_URL: smtp.url } });
    admin = await server.admin();
  });
  afterAll(async () => {
    await server.stop();
    await smtp.stop();
  });

  const open = (path: string) => openPage(`${server.url}${path}`, AS_ADMIN);
  const edit = ({ id }: any, fields: object) => admin.ok('PUT', `/reports/auto-mail/${id}`, fields);

  async function confirmRun(page: Page, name: string): Promise<void> {
    await click(card(page, name), 'Run Now');
    await click(dialog(page, 'Run Now'), 'Run Now');
  }

  test('a slot that has run is not promised again when it is moved to later that day', async () => {
    const { timeZone, at } = zoneAtNoon();
    const tomorrow = new Date(at(18, 1)).toLocaleDateString('en-US', {
      timeZone,
      dateStyle: 'medium',
    });
    await server.halt();
    const fields = { name: 'Morning', scheduleTime: '06:00', timeZone };
    const { address } = await backDate(server.dataDir, 10 * 3_600_000, fields);
    await server.resume();
    await until(() => smtp.messagesTo(address).length, 1);

    const page = await open('/auto-mail');
    await click(card(page, 'Morning'), 'Edit');
    const form = dialog(page, 'Edit Auto Mail Report');
    await fill(form, { 'Schedule Time': '18:00' });
    await expectText(form.getByRole('list', { name: 'Next runs' }), RegExp(`^${tomorrow}, 18:00`));
    await expectText(form, /Nothing goes out on .*18:00.* To mail it again, use Run Now/);
    await expectFitsPhone(page);
    await click(form, 'Update Report');
    await expectText(card(page, 'Morning'), RegExp(`Next run\\s+${tomorrow}, 18:00`));

    await click(card(page, 'Morning'), 'Pause');
    await expectText(card(page, 'Morning'), 'Inactive');
    await click(card(page, 'Morning'), 'Edit');
    await expectText(form, 'The report is paused. Next runs if it is activated');
  });

  test('Run Now shows the recipients again if they changed, before it mails anyone', async () => {
    const report = await newAutoMail(admin);
    const page = await open('/auto-mail');
    await click(card(page, report.name), 'Run Now');
    const confirming = dialog(page, 'Run Now');
    await expectText(confirming, RegExp(`${report.mailTo[0]}\\s+This sends 1 mail to 1 recipient`));
    const added = newAddress('added');
    await edit(report, { mailBcc: [added] });
    await click(confirming, 'Run Now');
    await expectText(confirming, 'The report was changed since this was shown');
    await expectText(confirming, RegExp(`${added}\\s+This sends 1 mail to 2 recipients`));
    const filter = { reportId: report.id };
    expect((await admin.list('/reports/deliveries', { filter })).total).toBe(0);

    await click(confirming, 'Run Now');
    await expectText(page, 'Recipients reached: 2 of 2.');
    expect(smtp.messagesTo(added)).toHaveLength(1);
  });

  test('rows that matched nobody show in the banner, the card and the history', async () => {
    const ann = newAddress();
    const split = { query: `SELECT '${ann}' AS owner UNION SELECT 'x'`, burstColumn: 'owner' };
    const none = await newAutoMail(admin, { ...split, skipWhenEmpty: true });
    const some = await newAutoMail(admin, { ...split, mailTo: [ann], name: 'W'.repeat(120) });
    const page = await open('/auto-mail');
    // Listed recipients are on the screen, so the report goes out though they cannot be counted.
    const busy = { status: 429, json: { message: 'Too many requests' } };
    await page.route('**/audience', (route) => route.fulfill(busy), { times: 1 });
    await click(card(page, none.name), 'Run Now');
    await expectText(dialog(page, 'Run Now'), 'The recipients could not be counted');
    await click(dialog(page, 'Run Now'), 'Run Now');
    await expectText(page, 'No mail was sent. 2 rows matched no recipient, and went to nobody.');
    await confirmRun(page, some.name);
    await expectText(page, 'Recipients reached: 1 of 1. 1 row matched no recipient');
    await expectText(card(page, some.name), 'Sent, rows unmatched');
    await expectFitsPhone(page);
    await page.getByRole('tab', { name: 'Delivery History' }).click();
    await expectText(page.getByRole('row', { name: none.name }), 'Skipped, rows unmatched');
    await expectTableFits(page);

    const listed = () => page.getByRole('table').getByRole('link').allInnerTexts();
    await sortBy(page, 'Status');
    await page.getByRole('combobox', { name: 'Status' }).selectOption('Skipped');
    await expect.poll(listed).toEqual([none.name]);
    await click(page, 'Columns');
    await page.getByRole('switch', { name: 'Reached' }).uncheck();
    await page.reload();
    await expect.poll(listed).toEqual([none.name]);
    expect(page.url()).toContain('sort=status');
    expect(await headings(page)).toEqual(['Report', 'Status', 'Requested', 'Rows', 'Files']);
  });

  test('a corrected address is resent to, and the delivery shows who has the mail', async () => {
    const [good, typo, mended] = [newAddress('good'), newAddress('typo'), newAddress('mended')];
    smtp.answer(typo, 550);
    const report = await newAutoMail(admin, { mailTo: [good, typo] });
    await runNow(admin, report);
    await edit(report, { mailTo: [good, mended] });
    const page = await open('/dashboard');
    await region(page, 'Failed Deliveries').getByRole('link', { name: report.name }).click();
    await click(page, 'Resend');
    const resending = dialog(page, 'Resend');
    await expectText(resending, 'The same rows go out again.');
    expect(await resending.getByLabel(`${good} (already has it)`).isChecked()).toBe(false);
    await expectAccessible(page);
    await click(resending, 'Resend');
    await expectText(region(page, 'Recipients'), RegExp(`${mended}\\s+Sent`));

    await page.goBack();
    await expect
      .poll(() =>
        cellsOf(page.getByRole('table', { name: 'Who Has the Mail' })).then((rows) =>
          rows.slice(1),
        ),
      )
      .toEqual([
        [good, 'Has it', 'This delivery'],
        [typo, 'No longer on the report', 'This delivery'],
        [mended, 'Has it', 'A resend'],
      ]);
    await expectAccessible(page);
    await expectFitsPhone(page);
    await page.getByRole('table', { name: 'Resends' }).getByRole('link').click();
    await expectText(page, 'Resent by admin');
    await page.goto('/dashboard');
    await expectText(page, 'Upcoming Runs');
    await expectCount(region(page, 'Failed Deliveries'), 0);
  });

  test('newcomers are marked and unticked, and are not offered the rows of an old query', async () => {
    const [good, typo, fixed, other] = ['good', 'typo', 'fixed', 'other'].map(newAddress);
    smtp.answer(typo, 550);
    const report = await newAutoMail(admin, { mailTo: [good, typo] });
    const { id } = await runNow(admin, report);
    await edit(report, { mailTo: [good, fixed, other], query: 'SELECT 2 AS two' });
    const page = await open(`/auto-mail/deliveries/${id}`);
    await click(page, 'Resend');
    const resending = dialog(page, 'Resend');
    await expectText(resending, `${fixed} (new on the report, may replace an address`);
    await expectCount(resending.getByRole('checkbox', { checked: true }), 0);
    await resending.getByLabel(other).check();
    await expectText(resending, 'a new recipient does not get the old rows, so the report is run');
    await expectFitsPhone(page);
    await click(resending, 'Resend');
    await expect.poll(() => smtp.messagesTo(other).map(csvOf)).toEqual([['two', '2']]);
    const table = page.getByRole('table', { name: 'Who Has the Mail' });
    await expectText(table, RegExp(`${other}\\s+Has it`));
    await expectText(table, RegExp(`${fixed}\\s+Does not have it`));
    await expectFitsPhone(page);
  });

  test('Resend asks again if the report was split meanwhile, and says what goes out', async () => {
    const ann = newAddress();
    const query = `SELECT '${ann}' AS owner UNION SELECT 'x@example.com'`;
    const report = await newAutoMail(admin, { query, mailTo: [ann] });
    const page = await open(`/auto-mail/deliveries/${(await runNow(admin, report)).id}`);
    await click(page, 'Resend');
    const resending = dialog(page, 'Resend');
    await expectText(resending, 'The same rows go out again.');
    await edit(report, { burstColumn: 'owner' });
    await click(resending, 'Resend');
    await expectText(resending, 'changed since this was shown');
    await expectText(resending, 'Each recipient gets only their own rows.');
    await click(resending, 'Resend');
    await expect.poll(() => smtp.messagesTo(ann).slice(1).map(csvOf)).toEqual([['owner', ann]]);
  });

  test('with no mail server, no screen says that a delivery was sent', async () => {
    const bare = await startServer();
    onTestFinished(() => bare.stop());
    const { name } = await newAutoMail(await bare.admin());
    const page = await openPage(`${bare.url}/auto-mail`, AS_ADMIN);
    async function expectKept(words: string): Promise<void> {
      await expectText(page, words);
      const text = await page.getByRole('main').innerText();
      const options = await page.locator('option').allInnerTexts();
      expect(text).not.toMatch(/was sent|reached: 1/);
      expect(text.match(/^Sent$/gm) ?? []).toEqual(options.filter((each) => each === 'Sent'));
    }

    await confirmRun(page, name);
    await expectText(page, 'Report execution started. No mail server is set up, so all mail stays');
    await expectText(card(page, name), 'In outbox');
    await expectKept('The mail was kept in the outbox');
    await page.getByRole('link', { name: 'View delivery' }).click();
    await expectText(region(page, 'Recipients'), 'In outbox');
    await expectKept('This mail was kept in the outbox');

    await page.goto('/auto-mail/deliveries');
    await expectText(page.getByRole('row', { name }), /In outbox[^]*0 of 1/);
    await page.getByRole('combobox', { name: 'Status' }).selectOption('Sent');
    await expectCount(page.getByRole('row', { name }), 0);
    await page.getByRole('combobox', { name: 'Status' }).selectOption('In outbox');
    await expectCount(page.getByRole('row', { name }), 1);
    for (const path of ['/dashboard', '/database', '/audit/activity']) {
      await page.goto(path);
      await expectKept('was kept in the outbox, because');
    }
    await page.goto('/audit/evidence');
    await expectKept('In outbox');
  });
});
