import type { Locator } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { newFolder, newGroup } from '../access/helpers.ts';
import { newNamesUpload } from '../harness/activity.ts';
import { type Client, grant, newUser } from '../harness/client.ts';
import { newAutoMail } from '../harness/mail.ts';
import { newReport } from '../harness/reports.ts';
import { type Server, startServer } from '../harness/server.ts';
import { describeWith } from '../stack/skip.ts';
import { click, dialog, expectCount, expectText, fill, openPage } from './harness.ts';
import { AS_ADMIN, card, choose, MARCH, region } from './report-screens.ts';

const describe = await describeWith('chromium');

const DATE = 'Enter a complete, valid date';
const TIME = 'Enter a complete time';

const notChosen = (text: string) =>
  `"${text}" is not chosen yet. Pick from the list, or delete it.`;
const noMatch = (text: string) => `No choice matches "${text}". Pick one, or delete the text.`;

function input(scope: Pick<Locator, 'getByLabel' | 'locator'>, label: string): Locator {
  return scope.getByLabel(label, { exact: true }).and(scope.locator('input'));
}

/** Waits for the error that is tied to this input, or for none. */
async function expectError(element: Locator, message: string | null): Promise<void> {
  const errorOf = (each) =>
    each.ariaInvalid === 'true'
      ? each.ownerDocument.getElementById(each.getAttribute('aria-describedby')).textContent
      : null;
  await expect.poll(() => element.evaluate(errorOf)).toBe(message);
}

describe('What is half typed', () => {
  let server: Server;
  let admin: Client;
  beforeAll(async () => {
    server = await startServer();
    admin = await server.admin();
  });
  afterAll(() => server.stop());

  const open = (path: string) => openPage(`${server.url}${path}`, AS_ADMIN);
  const withParameters = (name: string, since = '2025-01-01') =>
    newReport(admin, 'SELECT :since AS since, :least AS least, :end_date AS until', {
      name,
      parameters: [
        { name: 'since', label: 'Since', type: 'date', default: since },
        { name: 'least', label: 'Least', type: 'number', default: '5' },
      ],
    });

  test("does not run a report with a parameter's default", async () => {
    const { id } = await withParameters('Asks');
    const page = await open('/instant-reports');
    await click(card(page, 'Asks'), 'Run Report');
    const form = dialog(page, 'Run Report');
    await fill(form, MARCH);
    for (const keys of [['Backspace'], [...'02302025'], [...'030125']]) {
      await fill(form, { Since: '2025-06-01' });
      await input(form, 'Since').blur();
      await expectError(input(form, 'Since'), null);
      await input(form, 'Since').focus();
      for (const key of keys) await page.keyboard.press(key);
      await click(form, 'Run Report');
      await expectError(input(form, 'Since'), DATE);
    }
    await fill(form, { Since: '2025-06-01', Least: '1e' });
    await click(form, 'Run Report');
    await expectText(form, /Least must be a number/);

    await fill(form, { Least: '7' });
    await input(form, 'End Date').press('Backspace');
    await click(form, 'Run Report');
    await expectError(input(form, 'End Date'), DATE);
    await form.getByRole('group', { name: 'Periods' }).getByRole('button').first().click();
    await expectError(input(form, 'End Date'), null);
    await click(form, 'Run Report');
    await form.waitFor({ state: 'detached' });
    const { executions } = await admin.list('/reports/executions', { filter: { reportId: id } });
    expect(executions).toMatchObject([{ parameters: { since: '2025-06-01', least: '7' } }]);
  });

  test('is neither previewed nor saved as no default', async () => {
    const { id } = await withParameters('Declares', '0001-01-01');
    const page = await open('/instant-reports');
    await click(card(page, 'Declares'), 'Edit');
    const form = page.getByRole('dialog');
    const preview = region(form, 'Preview');
    await click(form, 'Preview');
    await expectText(preview, '1 row');
    await input(preview, 'Since').pressSequentially('03');
    await page.keyboard.press('Enter');
    await expectError(input(preview, 'Since'), DATE);
    await fill(preview, { Since: '2025-03-01' });

    const preset = input(form.getByRole('group', { name: 'Parameter 1' }), 'Default');
    await preset.press('Backspace');
    await click(preview, 'Refresh');
    await expectError(preset, DATE);
    await expectCount(preview.getByRole('table'), 0);
    await form.locator('[type=submit]').click();
    await expectCount(preset.and(page.locator(':focus')), 1);
    expect(await admin.ok('GET', `/reports/instant/${id}`)).toMatchObject({ version: 1 });
  });

  test("is an error as a schedule's time", async () => {
    const { name } = await newAutoMail(admin);
    const page = await open('/auto-mail');
    await click(card(page, name), 'Edit');
    await input(page, 'Schedule Time').press('Backspace');
    await page.keyboard.press('Enter');
    await expectError(input(page, 'Schedule Time'), TIME);
  });

  test("is a calendar's country and region, or holds the calendar back", async () => {
    const page = await open('/calendars');
    await click(page, 'Add Calendar');
    const form = dialog(page, 'Add Calendar');
    await fill(form, { Name: 'Munich', Country: 'Germ' });
    await click(form, 'Add Calendar');
    await expectError(input(form, 'Country'), notChosen('Germ'));
    await input(form, 'Country').fill('equatorial');
    await page.keyboard.press('Enter');
    // The chosen country matches this too, and comes first in the alphabet.
    await input(form, 'Country').fill('guinea');
    await page.keyboard.press('Enter');
    await expect.poll(() => input(form, 'Country').inputValue()).toBe('Guinea');
    await input(form, 'Country').fill('germany');
    await input(form, 'Name').focus();
    await fill(form, { Region: 'Atlantis' });
    await click(form, 'Add Calendar');
    await expectError(input(form, 'Region'), noMatch('Atlantis'));
    await input(form, 'Region').fill('Bayern');
    await click(form, 'Add Calendar');
    await form.waitFor({ state: 'detached' });
    const { calendars } = await admin.list('/admin/calendars');
    expect(calendars).toMatchObject([{ country: 'DE', region: 'BY' }]);
  });

  test("is a report's group, or holds the report back though it is folded away", async () => {
    const [finance, sales] = await Promise.all(
      ['Finance', 'Sales', 'Finance External'].map((name) => newGroup(admin, [], { name })),
    );
    const { id, name } = await newAutoMail(admin);
    const page = await open('/auto-mail');
    await click(card(page, name), 'Edit');
    const form = page.getByRole('dialog');
    const groups = form.getByRole('combobox', { name: 'Groups' });
    await click(form, 'More Options');
    await groups.fill('Sal');
    await click(form, 'More Options');
    await click(form, 'Update Report');
    await expectError(groups, notChosen('Sal'));
    await expectCount(groups.and(page.locator(':focus')), 1);
    await click(form, 'Open in Editor');
    await groups.fill('sales');
    await page.keyboard.press('Enter');
    await expectText(form, 'It also goes to the members of Sales');
    await groups.fill('finance');
    await click(form, 'Update Report');
    await form.waitFor({ state: 'detached' });
    expect(await admin.ok('GET', `/reports/auto-mail/${id}`)).toMatchObject({
      version: 2,
      mailGroupIds: [sales.id, finance.id],
    });
  });

  test('is whom a report is shared with, or holds the sharing back', async () => {
    const [una] = await Promise.all(
      ['Una', 'Twin', 'Twin'].map((firstName) => newUser(admin, { firstName, lastName: 'Typed' })),
    );
    const group = await newGroup(admin, [], { name: 'Readers' });
    const { id } = await newReport(admin, 'SELECT 1', { name: 'Shared' });
    await grant(admin, una!, 'instant_report', id, 'write');
    const page = await open('/instant-reports');
    await choose(card(page, 'Shared'), 'Share');
    const form = page.getByRole('dialog');
    const holders = form.getByRole('combobox', { name: 'People and Groups' });
    await holders.fill('readers');
    await page.keyboard.press('Enter');
    await expectText(form, 'Readers (group)');
    await holders.fill('Twin Typed');
    await click(form, 'Share');
    await expectError(holders, 'Several choices match "Twin Typed". Pick one from the list.');

    // Her terms would be replaced, which nobody has been told yet.
    await holders.fill('una typed');
    await click(form, 'Share');
    await expectText(form, 'Nothing was shared: this would replace terms that were not shown.');
    const held = async () =>
      (await admin.list('/admin/access', { filter: { resourceId: id } })).total;
    expect(await held()).toBe(1);
    await click(form, 'Share');
    await expect.poll(held).toBe(2);
    const { total } = await admin.list('/admin/access', { filter: { groupId: group.id } });
    expect(total).toBe(1);
  });

  test("is a review's reviewer and folder, or holds the review back", async () => {
    const folder = await newFolder(admin, undefined, 'Treasury');
    const { user } = await newUser(admin, { firstName: 'Rita', lastName: 'Reads' });
    const page = await open('/reviews');
    await click(page, 'New Review');
    const form = dialog(page, 'New Review');
    await fill(form, { Name: 'Q1', Reviewer: 'Rita' });
    await page.getByRole('option', { name: /Rita/ }).click();
    await fill(form, { Folder: 'Nowhere' });
    await click(form, 'Open Review');
    await expectError(input(form, 'Folder'), noMatch('Nowhere'));
    await form.getByRole('combobox', { name: 'Folder' }).fill('treasury');
    await click(form, 'Open Review');
    await form.waitFor({ state: 'detached' });
    const { reviews } = await admin.list('/audit/reviews');
    expect(reviews).toMatchObject([{ reviewerId: user.id, folderId: folder.id }]);
  });

  test("is an error as a check's maximum length", async () => {
    const { id } = await newNamesUpload(admin, 'names');
    const page = await open('/master-upload');
    await click(card(page, 'names'), 'Edit');
    const form = page.getByRole('dialog');
    await click(form, 'Checks on Name');
    await click(form, 'Add custom check');
    const message = 'Maximum length must be a whole number above 0';
    for (const text of ['0', '1.5', '-']) {
      await fill(form, { 'Maximum length': text });
      await expectError(input(form, 'Maximum length'), message);
    }
    await form.locator('[type=submit]').click();
    await expectCount(form.getByText(message), 2);

    await fill(form, { 'Maximum length': '15' });
    await form.locator('[type=submit]').click();
    await form.waitFor({ state: 'detached' });
    const { version, validationRules } = await admin.ok('GET', `/uploads/${id}`);
    expect([version, validationRules.at(-1).value]).toEqual([2, { maxLength: 15 }]);
  });

  test("leaves the audit's period as it was, until it is emptied or cleared", async () => {
    const page = await open('/audit/activity?to=2020-01-31');
    const asked = () => Object.fromEntries(new URL(page.url()).searchParams);
    await input(page, 'From').pressSequentially('0115');
    await input(page, 'To').press('Backspace');
    await page.keyboard.press('Enter');
    await expectError(input(page, 'From'), DATE);
    await expectError(input(page, 'To'), DATE);
    expect(asked()).toEqual({ to: '2020-01-31' });

    for (const key of ['ArrowRight', 'Backspace', 'ArrowRight', 'Backspace'])
      await page.keyboard.press(key);
    await expectError(input(page, 'To'), null);
    await expect.poll(asked).toEqual({ timeZone: 'UTC' });

    await input(page, 'To').blur();
    await input(page, 'To').pressSequentially('01312020');
    await expect.poll(asked).toMatchObject({ to: '2020-01-31' });
    await expectError(input(page, 'From'), DATE);
    await click(page, 'Clear');
    await expectError(input(page, 'From'), null);
  });

  test("leaves the audit's instant as it was", async () => {
    const page = await open('/audit/accounts?at=2025-03-31T09:15:00.999Z');
    await input(page, 'Time').press('Backspace');
    await input(page, 'Date').press('Backspace');
    await page.keyboard.press('Enter');
    await expectError(input(page, 'Time'), TIME);
    await expectError(input(page, 'Date'), DATE);
    await expectText(page, 'As of Mar 31, 2025, 09:15:00');
    await click(page, 'Now');
    await expectError(input(page, 'Time'), null);
    await expectError(input(page, 'Date'), null);
  });
});
