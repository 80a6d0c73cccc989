import { afterAll, beforeAll, expect, test } from 'vitest';
import { newGroup } from '../access/helpers.ts';
import { type Client, grant, newUser } from '../harness/client.ts';
import type { Server } from '../harness/server.ts';
import { describeWith } from '../stack/skip.ts';
import { type Smtp, startSmtp } from '../stack/smtp.ts';
import {
  click,
  dialog,
  downloadFrom,
  expectAccessible,
  expectCount,
  expectFitsPhone,
  expectText,
  fill,
  openPage,
} from './harness.ts';
import { optionsOf, pick } from './inputs.ts';
import {
  AS_ADMIN,
  asUser,
  buttonsOf,
  card,
  cellsOf,
  choose,
  editor,
  MARCH,
  region,
  SALES_QUERY,
  startServerWithSales,
} from './report-screens.ts';

const describe = await describeWith('chromium');

describe('Auto Mail Reports', () => {
  let smtp: Smtp;
  let server: Server;
  let admin: Client;
  beforeAll(async () => {
    smtp = await startSmtp();
    server = await startServerWithSales({ SMTP_URL: smtp.url });
    admin = await server.admin();
  });
  afterAll(async () => {
    await server.stop();
    await smtp.stop();
  });

  const open = (path = '', options = AS_ADMIN) =>
    openPage(`${server.url}/auto-mail${path}`, options);
  const create = (name: string, more = {}) =>
    admin.ok('POST', '/reports/auto-mail', {
      name,
      query: SALES_QUERY,
      mailFrom: 'reports@example.com',
      mailTo: ['team@example.com'],
      mailSubject: name,
      mailBody: 'Attached.',
      schedule: 'Monthly',
      ...more,
    });

  async function mailTo(address: string, subject: string) {
    const find = () => smtp.messagesTo(address).find((mail) => mail.subject?.includes(subject));
    await expect.poll(find).toBeDefined();
    return find()!;
  }

  test('an analyst writes a query with a parameter, previews and charts it, schedules it, and finds the mail', async () => {
    const page = await openPage(`${server.url}/instant-reports?create=1`, AS_ADMIN);
    const writing = dialog(page, 'Create Instant Report');
    await fill(writing, { 'Report Name': 'Regional sales' });
    await editor(writing).fill(SALES_QUERY.replace('ORDER', 'AND region = :region ORDER'));
    await click(writing, 'Add :region');
    const parameter = writing.getByRole('group', { name: 'Parameter 1' });
    await parameter.getByLabel('Type').selectOption('Choice');
    await fill(parameter, { Choices: 'North\nSouth\n', Default: 'North' });

    await click(writing, 'Preview');
    const preview = region(writing, 'Preview');
    await expectText(preview, 'The query gave no rows.');
    await fill(preview, MARCH);
    await page.keyboard.press('Enter');
    const rows = () => cellsOf(region(preview, 'Result rows'));
    await expect.poll(rows).toEqual([
      ['customer', 'amount'],
      ['Acme', '120.25'],
      ['Birch', '80.75'],
    ]);
    await click(preview, 'Bar');
    const chart = preview.getByRole('figure', { name: 'Bar chart of amount by customer' });
    await expectText(chart, /Acme\s*Birch/);
    await expectText(chart, /120\.25\s*80\.75/);
    await pick(preview, 'Region', 'South');
    await expectText(preview, '2 rows, from before your latest changes');
    await click(preview, 'Refresh');
    await expect.poll(rows).toEqual([
      ['customer', 'amount'],
      ['Cedar', '300.55'],
    ]);
    expect(await preview.getByRole('status').first().innerText()).toBe('1 row');
    await expectAccessible(page);
    await expectFitsPhone(page);
    await click(writing, 'Create Report');

    await choose(card(page, 'Regional sales'), 'Schedule by Mail');
    const scheduling = dialog(page, 'Create Auto Mail Report');
    await fill(scheduling, { 'Mail From': 'reports@example.com', 'Mail To': 'cfo@example.com' });
    await pick(scheduling, 'Schedule', 'Monthly');
    await click(scheduling, 'Create Report');
    const scheduled = card(page, 'Regional sales');
    await expectText(
      scheduled,
      /Monthly on the 1st at 09:00[^]*Next run\s+\w+ 1, \d{4}, 09:00 UTC/,
    );

    await click(scheduled, 'Run Now');
    const confirming = dialog(page, 'Run Now');
    await expectText(confirming, 'cfo@example.com');
    expect(await confirming.getByLabel('Start Date').inputValue()).toMatch(/-01$/);
    await fill(confirming, MARCH);
    await click(confirming, 'Run Now');
    await expectText(
      page,
      'Report execution started. You will receive an email notification once completed.',
    );
    const mail = await mailTo('cfo@example.com', 'Regional sales, 2025-03-01 to 2025-03-31');
    const attached = mail.attachments
      .find(({ filename }) => filename?.endsWith('.csv'))
      ?.content.toString();
    expect(attached).toBe('\uFEFFcustomer,amount\r\nAcme,120.25\r\nBirch,80.75\r\n');

    await expectText(page, 'Recipients reached: 1 of 1.');
    await expectText(scheduled, 'Sent');
    await expectAccessible(page);
    await expectFitsPhone(page);
    await choose(scheduled, 'Deliveries');
    await page.getByRole('link', { name: 'Regional sales' }).click();
    await expectCount(page.getByRole('figure', { name: 'Bar chart of amount by customer' }), 1);
    const file = await downloadFrom(page.getByRole('button', { name: 'CSV' }));
    expect(file.bytes.toString()).toBe(attached);
  });

  test('the form names each mistake, and shows the next runs as the schedule is typed', async () => {
    const page = await open();
    await page.clock.setFixedTime('2025-03-10T12:00:00Z');
    await click(page, 'Create Report');
    const form = dialog(page, 'Create Auto Mail Report');
    expect(await form.getByLabel('Schedule Time').inputValue()).toBe('09:00');
    const schedules = await optionsOf(form, 'Schedule');
    expect(await schedules.allInnerTexts()).toEqual([
      'Hourly',
      'Daily',
      'Weekly',
      'Monthly',
      'Quarterly',
    ]);
    await schedules.nth(1).click();
    await fill(form, { 'Schedule Time': '' });
    await click(form, 'Create Report');
    for (const message of [
      'Report name is required',
      'Please enter a valid "Mail From" email address',
      'At least one recipient email is required',
      'Mail subject is required',
      'Mail body is required',
      'SQL query is required',
      'Schedule time must be HH:MM, such as 09:00',
    ]) {
      await expectText(form, message);
    }
    await fill(form, {
      'Report Name': 'Fiscal quarter',
      'Mail From': 'reports@example.com',
      'Mail To': 'a@example.com, nobody , b@',
      'Mail Subject': 'Quarter',
      'Mail Body': 'Attached.',
      'SQL Query': SALES_QUERY,
      'Schedule Time': '07:30',
    });
    await click(form, 'Create Report');
    await expectText(form, 'Please enter valid email addresses in "Mail To". Invalid: nobody, b@');

    await fill(form, { 'Mail Body': 'Dear {{customer}}' });
    await expectText(form, 'Unknown variable {{customer}}');
    await fill(form, { 'Mail Body': 'For **{{period}}**' });

    await pick(form, 'Schedule', 'Quarterly');
    await pick(form, 'Day of Month', 'Last day');
    await pick(form, 'Quarters Start In', 'Feb, May, Aug, Nov');
    await pick(form, 'Time Zone', 'America/New_York');
    await expectText(
      form.getByRole('list', { name: 'Next runs' }),
      /^May 31, 2025, 07:30 EDT\s+Covers Feb 1, 2025 – Apr 30, 2025\s+Aug 31, 2025/,
    );

    await click(form, 'More Options');
    await fill(form, {
      'Mail To': 'a@example.com, b@example.com',
      CC: 'c@example.com',
      'Split by Column': 'manager',
    });
    await form.getByLabel('Excel').uncheck();
    await form.getByLabel('Skip when empty').check();
    await click(form, 'More Options');
    await click(form, 'Create Report');
    await expectText(
      form,
      'CC and BCC cannot be used when each recipient gets only their own rows',
    );
    await expectAccessible(page);
    await expectFitsPhone(page);
    await fill(form, { 'Split by Column': '' });
    await page.keyboard.press('Enter');
    await expectText(card(page, 'Fiscal quarter'), 'a@example.com, b@example.com, c@example.com');
    const { reports } = await admin.list('/reports/auto-mail', { filter: { q: 'Fiscal quarter' } });
    expect(reports).toMatchObject([
      {
        ...{ schedule: 'Quarterly', dayOfMonth: 31, quarterStartMonth: 2, scheduleTime: '07:30' },
        ...{
          timeZone: 'America/New_York',
          attachments: ['csv'],
          mailFormat: 'markdown',
          skipWhenEmpty: true,
          burstColumn: null,
        },
      },
    ]);
  });

  test('an admin tests, pauses, edits, activates and deletes a report', async () => {
    const { id } = await create('Stock', { mailTo: ['stock@example.com'] });
    const page = await open();
    const stock = card(page, 'Stock');
    await choose(stock, 'Send a Test to Me');
    await expectText(dialog(page, 'Send a Test to Me'), admin.user.email);
    await expectAccessible(page);
    await expectFitsPhone(page);
    await click(dialog(page, 'Send a Test to Me'), 'Send Test');
    expect((await mailTo(admin.user.email, 'Stock')).envelope.to).toEqual([admin.user.email]);
    expect(smtp.messagesTo('stock@example.com')).toEqual([]);

    await click(stock, 'Pause');
    await expect
      .poll(() => buttonsOf(stock))
      .toEqual(['More actions', 'Activate', 'Edit', 'Delete']);
    await click(stock, 'Edit');
    const form = dialog(page, 'Edit Auto Mail Report');
    await pick(form, 'Schedule', 'Weekly');
    await pick(form, 'Day of Week', 'Friday');
    await click(form, 'Update Report');
    await expectText(page, 'Report updated successfully!');
    await expectText(stock, /Inactive[^]*Weekly on Friday at 09:00/);
    expect(await admin.ok('GET', `/reports/auto-mail/${id}`)).toMatchObject({ mailFormat: 'text' });
    await click(stock, 'Activate');
    await expect.poll(() => buttonsOf(stock)).toContain('Run Now');

    await choose(stock, 'Versions');
    await expectText(dialog(page, 'Versions').locator('del'), 'Monthly on the 1st at 09:00');
    await click(dialog(page, 'Versions'), 'Close');
    await choose(stock, 'Audit History');
    await page.waitForURL(`**/audit/history/auto_mail/${id}`);
    await page.goBack();

    await click(stock, 'Delete');
    await expectText(
      dialog(page, 'Delete Stock'),
      'Are you sure you want to delete this report? This action cannot be undone.',
    );
    await click(dialog(page, 'Delete Stock'), 'Delete');
    await expectText(page, 'Report deleted successfully!');
    await expectCount(stock, 0);
  });

  test("a delivery shows each recipient's outcome and files, and resends to the one who was refused", async () => {
    smtp.answer('south@example.com', 550, 1);
    const { id } = await create('Territories', {
      query: SALES_QUERY.replace('amount', 'manager'),
      mailTo: ['north@example.com', 'south@example.com'],
      burstColumn: 'manager',
    });
    await admin.ok('POST', `/reports/auto-mail/${id}/run`, {
      startDate: '2025-03-01',
      endDate: '2025-03-31',
    });
    const page = await open('/deliveries');
    await page.getByRole('combobox', { name: 'Status' }).selectOption('Partial');
    await expectText(
      page.getByRole('table', { name: 'Deliveries' }),
      /Territories[^]*Partial[^]*1 of 2/,
    );
    await expectAccessible(page);
    await expectFitsPhone(page);
    await page.getByRole('link', { name: 'Territories' }).click();

    const recipients = region(page, 'Recipients');
    await expectText(
      recipients,
      /north@example.com\s+Sent[^]*south@example.com\s+Failed[^]*No such mailbox/,
    );
    await expectText(page, '1 row matched no recipient');
    const own = await downloadFrom(
      recipients.getByRole('row', { name: 'south@' }).getByRole('button', { name: 'CSV' }),
    );
    expect(own.bytes.toString()).toBe('\uFEFFcustomer,manager\r\nCedar,south@example.com\r\n');
    await expectAccessible(page);
    await expectFitsPhone(page);

    await click(page, 'Resend');
    await click(dialog(page, 'Resend'), 'Resend');
    await expectText(recipients, /south@example.com\s+Sent/);
    expect(smtp.messagesTo('south@example.com')).toHaveLength(1);
    expect(smtp.messagesTo('north@example.com')).toHaveLength(1);
  });

  test('a copy starts paused if it would reach people whom Mail To does not list', async () => {
    const group = await newGroup(admin);
    const fromData = { mailTo: [], burstRecipients: 'data', burstColumn: 'customer' };
    const made = [
      await create('Listed'),
      await create('Grouped', { mailGroupIds: [group.id] }),
      await create('Statements', fromData),
    ];
    const page = await open();
    const form = page.getByRole('dialog');
    const saveCopyOf = async (name: string) => {
      await click(page, 'Create Report');
      await card(page, `${name} (copy)`).waitFor();
      const filter = { q: `${name} (copy)` };
      const [copy] = (await admin.list('/reports/auto-mail', { filter })).reports;
      made.push(copy);
      return copy;
    };

    await choose(card(page, 'Listed'), 'Duplicate');
    expect(await saveCopyOf('Listed')).toMatchObject({ isActive: true });

    await choose(card(page, 'Grouped'), 'Duplicate');
    await expectText(form, 'This copy starts paused. The original goes to groups,');
    await form.getByLabel('Everyone in the data').check();
    await expectText(form, 'CC, BCC and Groups must be empty');
    await form.getByLabel('Those who are listed').check();
    expect(await saveCopyOf('Grouped')).toMatchObject({ isActive: false });

    await choose(card(page, 'Statements'), 'Duplicate');
    await expectText(form, 'Leave this empty. The mail goes to everyone in the column customer.');
    await expectCount(form.getByLabel('BCC', { exact: true }), 0);
    await click(form, 'Open in Editor');
    await form.waitFor({ state: 'detached' });
    await expectText(page, 'This copy starts paused. The original goes to everyone in the data,');
    expect(await saveCopyOf('Statements')).toMatchObject({ isActive: false });
    for (const { id } of made) await admin.ok('DELETE', `/reports/auto-mail/${id}`);
  });

  test('a regular user gets what each grant allows, and no more', async () => {
    const user = await newUser(admin);
    await create('Not granted');
    for (const level of ['read', 'write', 'execute']) {
      await grant(admin, user, 'auto_mail', (await create(level)).id, level);
    }
    await grant(admin, user, 'auto_mail', (await create('locked', { locked: true })).id, 'execute');

    const page = await open('', asUser(user));
    await expectCount(page.getByRole('article'), 4);
    await expectCount(page.getByRole('button', { name: 'Create Report' }), 0);
    const editing = ['Pause', 'Edit', 'Delete'];
    expect(await buttonsOf(card(page, 'read'))).toEqual(['More actions']);
    expect(await buttonsOf(card(page, 'write'))).toEqual(['More actions', ...editing]);
    expect(await buttonsOf(card(page, 'execute'))).toEqual(['More actions', 'Run Now', ...editing]);
    expect(await buttonsOf(card(page, 'locked'))).toEqual(['More actions', 'Run Now']);

    await click(card(page, 'write'), 'Edit');
    const form = dialog(page, 'Edit Auto Mail Report');
    await click(form, 'More Options');
    await fill(form, { BCC: 'archive@example.com' });
    await expectCount(form.getByLabel('Locked'), 0);
    await click(form, 'Update Report');
    await expectText(card(page, 'write'), 'archive@example.com');

    await click(card(page, 'locked'), 'Run Now');
    await click(dialog(page, 'Run Now'), 'Run Now');
    await mailTo('team@example.com', 'locked');
    await page.getByRole('tab', { name: 'Delivery History' }).click();
    const listed = page.getByRole('table', { name: 'Deliveries' }).getByRole('link');
    await expect.poll(() => listed.allInnerTexts()).toEqual(['locked']);
    await listed.click();
    await expectText(region(page, 'Recipients'), /team@example.com\s+Sent/);

    const split = await create('split', {
      query: "SELECT 'east@example.com' AS manager",
      mailTo: ['east@example.com', 'west@example.com'],
      burstColumn: 'manager',
      skipWhenEmpty: true,
    });
    await grant(admin, user, 'auto_mail', split.id, 'execute');
    await page.goto('/auto-mail');
    await click(card(page, 'split'), 'Run Now');
    await click(dialog(page, 'Run Now'), 'Run Now');
    await expectText(page, 'It was sent to those who had rows.');
    await page.getByRole('link', { name: 'View delivery' }).click();
    await expectText(page, 'Report version');
    await expectCount(region(page, 'Recipients'), 0);
  });
});
