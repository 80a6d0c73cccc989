import { join } from 'node:path';
import Database from 'better-sqlite3';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type Client, grant, newUser } from '../harness/client.ts';
import { csvOf, newAddress, newAutoMail } from '../harness/mail.ts';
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
import {
  AS_ADMIN,
  asUser,
  card,
  choose,
  MARCH,
  region,
  SALES_QUERY,
  startServerWithSales,
} from './report-screens.ts';

const describe = await describeWith('chromium');

describe('Recipients from the data, groups and waiting', () => {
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

  function setManager(customer: string, address: string): void {
    const warehouse = new Database(join(server.dataDir, 'warehouse.sqlite'));
    warehouse.prepare('UPDATE sales SET manager = ? WHERE customer = ?').run(address, customer);
    warehouse.close();
  }

  test('an admin makes statements, rehearses and runs them, and resends to those who lack theirs', async () => {
    setManager('Delta', 'west@');
    smtp.answer('south@example.com', 550, 1);
    const page = await openPage(`${server.url}/auto-mail?create=1`, AS_ADMIN);
    const form = dialog(page, 'Create Auto Mail Report');
    await click(form, 'More Options');
    await form.getByLabel('Everyone in the data').check();
    await fill(form, {
      'Report Name': 'Statements',
      'Mail From': 'reports@example.com',
      'Mail To': 'left@example.com',
      'Mail Subject': 'Statement for {{row.customer}}',
      'Mail Body': 'Dear {{row.customer}}',
      'SQL Query': SALES_QUERY.replace('amount', 'manager, amount'),
      'Split by Column': 'manager',
      'Key Column': 'customer',
    });
    await click(form, 'Create Report');
    await expectText(form, 'Mail To must be empty when the recipients come from the data');
    await fill(form, { 'Mail To': '' });
    await click(form, 'Create Report');
    const statements = card(page, 'Statements');
    await expectText(statements, 'Everyone in the column manager, one mail for each customer');

    await choose(statements, 'Rehearse');
    await fill(dialog(page, 'Rehearse'), MARCH);
    await click(dialog(page, 'Rehearse'), 'Rehearse');
    const rehearsal = dialog(page, 'Rehearsal');
    await expectText(rehearsal, /Nothing is sent[^]*Mails\s+3[^]*1 row would reach nobody/);
    await expectText(rehearsal, /Delta\s+The address is not valid\s+“west@”/);
    const mails = region(rehearsal, 'Mails').getByRole('button', { name: 'Statement for' });
    await expectCount(mails, 3);
    await expectAccessible(page);
    await expectFitsPhone(page);
    await region(rehearsal, 'Mails').getByRole('searchbox').fill('south');
    await expectCount(mails, 1);
    await mails.click();
    const mail = dialog(page, 'Statement for Cedar');
    await expectText(mail.frameLocator('iframe').locator('body'), 'Dear Cedar');
    const cedar = ['customer,manager,amount', 'Cedar,south@example.com,300.55'];
    const file = await downloadFrom(mail.getByRole('button', { name: /\.csv$/ }));
    expect(file.bytes.toString().trim().split('\r\n')).toEqual(cedar);
    await click(mail, 'Close');
    const unmatched = await downloadFrom(rehearsal.getByRole('button', { name: 'Download List' }));
    expect(unmatched.bytes.toString()).toContain('Delta,The address is not valid,west@,,1');
    await click(rehearsal, 'Close');
    expect(smtp.messagesTo('north@example.com')).toEqual([]);

    await click(statements, 'Run Now');
    const confirming = dialog(page, 'Run Now');
    await expectText(confirming, 'This sends no mail.');
    await fill(confirming, MARCH);
    await expectText(confirming, 'Count the recipients before you send');
    expect(await confirming.getByRole('button', { name: 'Run Now' }).isDisabled()).toBe(true);
    await click(confirming, 'Count Again');
    await expectText(confirming, /This sends 3 mails to 3 recipients[^]*1 row would reach nobody/);
    await click(confirming, 'Run Now');
    await expectText(page, 'Recipients reached: 2 of 3.');
    await page.getByRole('link', { name: 'View delivery' }).click();

    const recipients = region(page, 'Recipients');
    await expectText(region(page, 'Progress'), /Reached\s+2\s+Failed\s+1/);
    await expectText(region(page, 'Rows That Reach Nobody'), /Mend the data[^]*Delta/);
    const first = page.url();
    await recipients.getByRole('combobox', { name: 'Status' }).selectOption('Failed');
    await expectCount(recipients.locator('tbody tr'), 1);
    await expectText(recipients, /south@example.com\s+Cedar\s+Failed[^]*No such mailbox/);
    const own = await downloadFrom(recipients.getByRole('button', { name: 'CSV' }));
    expect(own.bytes).toEqual(file.bytes);
    await expectAccessible(page);
    await expectFitsPhone(page);
    await recipients.locator('tbody').getByRole('checkbox').check();
    await recipients.getByRole('button', { name: 'Clear' }).click();
    await recipients.getByRole('searchbox').fill('north');
    await expectCount(recipients.locator('tbody tr'), 2);
    await click(recipients, 'Resend to These');
    await expectText(dialog(page, 'Resend'), /1 recipient, at the stored address[^]*south@example/);
    await click(dialog(page, 'Resend'), 'Resend');
    await expectText(recipients, /south@example.com\s+Cedar\s+Sent/);
    expect(smtp.messagesTo('south@example.com').map(csvOf)).toEqual([cedar]);

    await page.getByRole('link', { name: 'An earlier delivery' }).click();
    await expectText(page, 'Counting resends and later runs, some rows still reach nobody.');
    const resend = dialog(page, 'Resend');
    await click(page, 'Resend');
    await expectText(resend, /there is nothing to send[^]*1 row would reach nobody/);
    expect(await resend.getByRole('button', { name: 'Resend' }).isDisabled()).toBe(true);
    await click(resend, 'Cancel');

    setManager('Delta', 'wets@example.com');
    await click(page, 'Resend');
    await expectText(resend, 'This sends 1 mail to 1 recipient.');
    setManager('Delta', 'west@example.com');
    await click(resend, 'Resend');
    await expectText(page, 'changed after they were confirmed, so nothing was sent');
    await click(page, 'Resend');
    await expectText(resend, 'This sends 1 mail to 1 recipient.');
    await expectAccessible(page);
    await click(resend, 'Resend');
    await expectText(recipients, /west@example.com\s+Delta\s+Sent/);
    expect(smtp.messagesTo('north@example.com')).toHaveLength(2);
    expect(smtp.messagesTo('south@example.com')).toHaveLength(1);
    expect(smtp.messagesTo('west@example.com')).toHaveLength(1);

    const newest = page.url();
    await page.goto(first);
    await expectText(page, /The mail has been put right[^]*At the time: The mail did not reach 1/);
    await expectText(region(page, 'Rows That Reach Nobody'), /The newest rows have none[^]*Delta/);
    await expectCount(page.getByText('Mend the data'), 0);
    await page.getByRole('link', { name: 'View the delivery with the newest rows' }).click();
    await page.waitForURL(newest);

    await page.getByRole('link', { name: 'Auto Mail Reports' }).first().click();
    await click(statements, 'Run Now');
    await fill(confirming, MARCH);
    await click(confirming, 'Count Again');
    await expectText(confirming, /for these dates has already gone out[^]*4 mails to 4 recipients/);
  });

  test('a report to a group waits for its condition, until someone sends it from the dashboard', async () => {
    const user = await newUser(admin);
    const group = { name: 'Finance', memberIds: [user.user.id] };
    const { id: groupId } = await admin.ok('POST', '/admin/groups', group);
    const address = newAddress();
    const report = await newAutoMail(admin, { mailTo: [address], mailGroupIds: [groupId] });
    await grant(admin, user, 'auto_mail', report.id, 'execute');
    const page = await openPage(`${server.url}/auto-mail`, asUser(user));
    await expectText(card(page, report.name), 'Finance (1 member)');

    await click(card(page, report.name), 'Edit');
    const form = dialog(page, 'Edit Auto Mail Report');
    await form.getByLabel('Wait for a condition').check();
    await fill(form, {
      'Wait Until': 'SELECT (SELECT count(*) FROM sales) > 9',
      'Hours to Wait': 'two',
    });
    await click(form, 'Try');
    await expectText(form, 'not true yet: the report would wait');
    await click(form, 'Update Report');
    await expectText(form, 'Hours to wait must be more than 0');
    await expectAccessible(page);
    await expectFitsPhone(page);
    await fill(form, { 'Hours to Wait': '48' });
    await click(form, 'Update Report');
    await expectText(card(page, report.name), 'Waits up to 48 hours');

    server.clock.advanceTo(report.nextRun);
    const waitingCount = async () => (await admin.ok('GET', '/dashboard')).waitingCount;
    await expect.poll(waitingCount).toBe(1);
    await page.reload();
    await expectText(card(page, report.name), /Waiting[^]*Send Now/);
    await click(card(page, report.name), 'Run Now');
    const running = dialog(page, 'Run Now');
    await expectText(running, /is waiting for its condition. Run Now does not end that wait/);
    await expectAccessible(page);
    await running.getByRole('link', { name: 'View that delivery' }).click();
    await expectText(page, 'Nothing has gone out yet');
    await page.getByRole('link', { name: 'Dashboard' }).click();
    const waiting = region(page, 'Waiting Deliveries');
    await expectText(waiting, RegExp(`${report.name}[^]*Waits until`));
    await click(waiting, 'Send Now');
    await expectText(dialog(page, 'Send Now'), /Finance[^]*This sends 1 mail to 2 recipients/);
    const { user: joiner } = await newUser(admin);
    await admin.ok('POST', `/admin/groups/${groupId}/members`, { add: [joiner.id] });
    await click(dialog(page, 'Send Now'), 'Send Now');
    await expectText(dialog(page, 'Send Now'), /changed since[^]*1 mail to 3 recipients/);
    expect(smtp.messagesTo(address)).toEqual([]);
    await click(dialog(page, 'Send Now'), 'Send Now');
    await expectCount(waiting, 0);
    const sentTo = () => smtp.messagesTo(address).map(({ envelope }) => envelope.to.toSorted());
    await expect.poll(sentTo).toEqual([[address, user.user.email, joiner.email].toSorted()]);
  });
});
