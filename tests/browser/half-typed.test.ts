import type { Locator } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { newNamesUpload } from '../harness/activity.ts';
import type { Client } from '../harness/client.ts';
import { newAutoMail } from '../harness/mail.ts';
import { newReport } from '../harness/reports.ts';
import { type Server, startServer } from '../harness/server.ts';
import { describeWith } from '../stack/skip.ts';
import { click, dialog, expectCount, expectText, fill, openPage } from './harness.ts';
import { AS_ADMIN, card, MARCH, region } from './report-screens.ts';

const describe = await describeWith('chromium');

const DATE = 'Enter a complete, valid date';
const TIME = 'Enter a complete time';

function input(scope: Pick<Locator, 'getByLabel'>, label: string): Locator {
  return scope.getByLabel(label, { exact: true });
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
