import { afterAll, beforeAll, expect, test } from 'vitest';
import type { Client } from '../harness/client.ts';
import { type Server, startServer } from '../harness/server.ts';
import { storeReportsIn } from '../harness/stored-reports.ts';
import { describeWith } from '../stack/skip.ts';
import { click, expectCount, expectText, fill, openPage } from './harness.ts';
import { AS_ADMIN, card, editor, region } from './report-screens.ts';

const describe = await describeWith('chromium');

describe('The report form', () => {
  let server: Server;
  let admin: Client;
  beforeAll(async () => {
    server = await startServer();
    admin = await server.admin();
  });
  afterAll(() => server.stop());

  test('names a pasted no-break space, and replaces it', async () => {
    const page = await openPage(`${server.url}/instant-reports`, AS_ADMIN);
    await page.getByRole('button', { name: 'Create Report' }).first().click();
    const form = page.getByRole('dialog');
    await editor(form).fill("SELECT\u00a0'pasted' AS word");
    const named = 'a no-break space (U+00A0) at line 1, column 7';
    await expectText(form, named);
    await click(form, 'Preview');
    await expectText(region(form, 'Preview'), named);

    await click(form, 'Fix');
    await click(form, 'Refresh');
    await expectText(region(form, 'Preview'), /word\s+pasted/);
    await expectCount(form.getByText(named), 0);
  });

  test('previews and saves a report whose stored zone is an abbreviation', async () => {
    const { instant, autoMail } = await storeReportsIn('BST', server);
    for (const [screen, name, path] of [
      ['instant-reports', 'Stored instant_report', `/reports/instant/${instant}`],
      ['auto-mail', 'Stored auto_mail', `/reports/auto-mail/${autoMail}`],
    ]) {
      const page = await openPage(`${server.url}/${screen}`, AS_ADMIN);
      await click(card(page, name), 'Edit');
      const form = page.getByRole('dialog');
      await form.getByText('it is read as Asia/Dhaka (UTC+06:00)').waitFor({ state: 'attached' });
      if (screen === 'auto-mail') {
        await expectCount(form.getByRole('list', { name: 'Next runs' }).getByRole('listitem'), 3);
      }
      await click(form, 'Preview');
      await expectText(region(form, 'Preview'), '1 row');
      await fill(form, { 'Report Name': 'Renamed' });
      await form.locator('[type=submit]').click();
      await card(page, 'Renamed').waitFor();
      expect(await admin.ok('GET', path)).toMatchObject({ name: 'Renamed', timeZone: 'BST' });
    }
  });
});
