import { expect, test } from 'vitest';
import { newAutoMail } from '../harness/mail.ts';
import { startServer } from '../harness/server.ts';
import { describeWith } from '../stack/skip.ts';
import {
  click,
  dialog,
  expectAccessible,
  expectFitsPhone,
  expectText,
  openPage,
} from './harness.ts';
import { pick } from './inputs.ts';
import { AS_ADMIN, card } from './report-screens.ts';

const describe = await describeWith('chromium');

describe('The schedule in the form', () => {
  test('says itself in a sentence, with hours, working days and a period', async ({
    onTestFinished,
  }) => {
    const server = await startServer();
    onTestFinished(() => server.stop());
    const admin = await server.admin();
    const calendar = await admin.ok('POST', '/admin/calendars', { name: 'Germany', country: 'DE' });
    const { id } = await newAutoMail(admin, { name: 'Close', scheduleTime: '09:00' });

    const page = await openPage(`${server.url}/auto-mail`, AS_ADMIN);
    await page.clock.setFixedTime('2025-04-30T12:00:00Z');
    await click(card(page, 'Close'), 'Edit');
    const form = dialog(page, 'Edit Auto Mail Report');
    const nextRuns = form.getByRole('list', { name: 'Next runs' });
    await expectText(form, 'Every day at 09:00, covering the previous day.');
    expect(await form.getByRole('combobox', { name: 'Calendar' }).count()).toBe(0);

    await pick(form, 'Schedule', 'Hourly');
    await pick(form, 'Minute', '15');
    await click(form, 'Days and Dates');
    const hours = form.getByRole('group', { name: 'Hours' });
    await click(hours, 'Clear');
    await click(form, 'Update Report');
    await expectText(hours, 'Choose at least one hour');
    for (const hour of ['10', '08', '09']) await click(hours, hour);
    await pick(form, 'Calendar', 'Germany');
    await expectText(form, 'Every hour from 08:15 to 10:15 on working days (Germany), covering');
    await expectText(nextRuns, /^May 2, 2025, 08:15/);
    await expectAccessible(page);
    await expectFitsPhone(page);

    await pick(form, 'Schedule', 'Monthly');
    await pick(form, 'Working Day', '3rd working day');
    await pick(form, 'Dates Covered', 'The last 12 full months');
    await expectText(
      form,
      'On the 3rd working day of every month (Germany) at 09:15, covering the last 12 full months.',
    );
    await expectText(nextRuns, /^May 6, 2025, 09:15 UTC\s+Covers May 1, 2024 – Apr 30, 2025/);
    await click(form, 'Update Report');
    await expectText(card(page, 'Close'), 'Monthly on the 3rd working day');
    const saved = await admin.ok('GET', `/reports/auto-mail/${id}`);
    expect(saved).toMatchObject({
      workingDay: 3,
      calendarId: calendar.id,
      period: 'last_12_months',
    });
    expect(saved.hours).toHaveLength(24);
  });
});
