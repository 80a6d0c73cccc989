import { afterAll, beforeAll, expect, test } from 'vitest';
import type { Client } from '../harness/client.ts';
import { newAutoMail } from '../harness/mail.ts';
import { ADMIN_PASSWORD, type Server, startServer, temporaryFolder } from '../harness/server.ts';
import { type OpenSsh, OPENSSH_PROGRAMS, startOpenSsh } from '../stack/openssh.ts';
import { describeWith } from '../stack/skip.ts';
import {
  click,
  dialog,
  expectAccessible,
  expectFitsPhone,
  expectText,
  fill,
  openPage,
} from './harness.ts';

const describeBrowser = await describeWith('chromium', ...OPENSSH_PROGRAMS);

describeBrowser('delivery setup', () => {
  let server: Server;
  let admin: Client;
  let sshd: OpenSsh;
  let exportDir: string;
  beforeAll(async () => {
    exportDir = temporaryFolder();
    [server, sshd] = await Promise.all([
      startServer({ env: { EXPORT_DIR: exportDir } }),
      startOpenSsh(),
    ]);
    admin = await server.admin();
  });
  afterAll(() => Promise.all([server?.stop(), sshd?.stop()]));

  test('an admin adds an SFTP server and a calendar, and the audit names both', async () => {
    const page = await openPage(`${server.url}/destinations`, {
      as: { username: 'admin', password: ADMIN_PASSWORD },
      allow: [/status of 40[09]/],
    });
    await expectText(page, 'No destinations yet');
    await click(page, 'Add Destination');
    const form = dialog(page, 'Add Destination');
    await form.getByLabel('Type', { exact: true }).selectOption('folder');
    await fill(form, { Name: 'Bank' });
    await form.getByRole('textbox', { name: 'Folder' }).fill('../elsewhere');
    await click(form, 'Add Destination');
    await expectText(form, `must be inside EXPORT_DIR. EXPORT_DIR is ${exportDir}`);
    await form.getByLabel('Type', { exact: true }).selectOption('sftp');
    const { url, password } = sshd.settings('in');
    await fill(form, { Name: 'Bank', URL: url, Password: password });
    await expectAccessible(page);
    await click(form, 'Add Destination');

    const question = dialog(page, 'Confirm the Server');
    await expectText(question, sshd.hostKeys.ed25519.fingerprint);
    await click(question, 'Confirm and Test');
    await expectText(question, /removed/);
    await click(question, 'Close');
    const card = page.getByRole('region', { name: 'Bank' });
    await expectText(card, /Last test\s+Worked/);

    await click(card, 'Edit');
    await fill(dialog(page, 'Edit Destination'), { URL: `${url}/monthly` });
    await click(dialog(page, 'Edit Destination'), 'Save');
    await expectText(card, /in\/monthly[^]*None with these settings/);

    const [bank] = (await admin.list('/admin/destinations')).destinations;
    const formerKey = `SHA256:${'A'.repeat(43)}`;
    await admin.ok('PUT', `/admin/destinations/${bank.id}`, { hostKey: formerKey });
    await click(card, 'Test');
    await expectText(card.getByRole('alert'), /has changed\s+Confirmed\s+SHA256:A{43}\s+Now\s+SHA/);
    await expectAccessible(page);
    await expectFitsPhone(page);
    await click(card, 'Accept the New Key');
    await expectText(card, /Last test\s+Worked/);

    await page.getByRole('tab', { name: 'Calendars' }).click();
    await click(page, 'Add Calendar');
    const draft = dialog(page, 'Add Calendar');
    const days = draft.getByRole('region', { name: 'Days off' });
    const year = new Date().getUTCFullYear();
    await fill(draft, { Name: 'Munich', 'Your Own Days Off': `24.12.${year}\n03/04/${year}` });
    for (const [name, option] of Object.entries({ Country: 'Germany', Region: 'Bayern' })) {
      await draft.getByRole('combobox', { name }).fill(option);
      await page.getByRole('option', { name: option, exact: true }).click();
    }
    await click(draft, 'Add Calendar');
    await expectText(draft, `"03/04/${year}" can be read two ways`);
    await fill(draft, { 'Your Own Days Off': `24.12.${year}` });
    await expectText(days, /Jan 6\s+Epiphany[^]*Dec 24\s+Company holiday[^]*CC BY-SA/);
    await expectAccessible(page);
    await expectFitsPhone(page);
    await click(draft, 'Add Calendar');
    const row = page.getByRole('group', { name: 'Munich' });
    await expectText(row, 'Germany, Bayern · Weekend: Saturday, Sunday · 1 day off of your own');

    const [munich] = (await admin.list('/admin/calendars')).calendars;
    const report = await newAutoMail(admin, {
      name: 'Close',
      schedule: 'Monthly',
      workingDay: 3,
      calendarId: munich.id,
      destinations: [{ destinationId: bank.id, formats: ['csv'] }],
    });
    await click(row, 'Delete');
    await click(page.getByRole('dialog'), 'Delete');
    await expectText(page.getByRole('dialog'), 'still in use by: Close');
    await click(page.getByRole('dialog'), 'Cancel');
    await row.getByRole('link', { name: 'History' }).click();
    await expectText(page, /created the calendar "Munich"[^]*Weekend\s+Saturday, Sunday/);

    await page.goto(`/audit/history/auto_mail/${report.id}`);
    const history = page.getByRole('region', { name: 'History of Close' });
    await expectText(history, /Destinations\s+Bank \(CSV\)/);
    await expectText(history, /Working day\s+3rd working day\s+Calendar\s+Munich/);
    expect(await history.innerText()).not.toMatch(/Hours|Days of the week|Only when changed/);
  });
});
