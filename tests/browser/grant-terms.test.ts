import type { Locator, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type Client, grant, newUser } from '../harness/client.ts';
import { newReport } from '../harness/reports.ts';
import { type Server, startServer } from '../harness/server.ts';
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
import { pick as choose } from './inputs.ts';
import { AS_ADMIN } from './report-screens.ts';

const describe = await describeWith('chromium');

/** The second 02:30 of the night in which Berlin's clocks go back, with seconds. */
const TERMS = { expiresAt: '2099-10-25T01:30:45.000Z', reason: 'Year-end close' };

describe("A grant's terms", () => {
  let server: Server;
  let admin: Client;
  let made = 0;
  beforeAll(async () => {
    server = await startServer();
    admin = await server.admin();
  });
  afterAll(() => server.stop());

  async function setUp(terms?: object) {
    const name = `Number${++made}`;
    const holder = await newUser(admin, { firstName: name });
    const report = await newReport(admin, 'SELECT 1', { name });
    const give = (more: object) => grant(admin, holder, 'instant_report', report.id, 'read', more);
    if (terms) await give(terms);
    const page = await openPage(`${server.url}/access-control`, {
      ...AS_ADMIN,
      timezoneId: 'Europe/Berlin',
    });
    const stored = async () =>
      (await admin.list('/admin/access', { filter: { resourceId: report.id } })).grants;
    return { page, name, give, stored };
  }

  async function startGranting(page: Page, name: string): Promise<Locator> {
    await click(page, 'Grant Access');
    const form = dialog(page, 'Grant Access');
    await choose(form, 'Resource Type', 'Instant Report');
    await pick(form, 'User', name);
    await pick(form, 'Resource', name);
    return form;
  }

  async function startEditing(page: Page, name: string): Promise<Locator> {
    await click(page.getByRole('row', { name }), 'Edit');
    return dialog(page, 'Edit Access');
  }

  async function save(form: Locator): Promise<void> {
    await form.locator('[type=submit]').click();
    await form.waitFor({ state: 'detached' });
  }

  test('an expiry without its time is an error, and grants nothing', async () => {
    const { page, name, stored } = await setUp();
    const form = await startGranting(page, name);
    await form.getByLabel('Expires').pressSequentially('12312099');
    await click(form, 'Grant Access');
    await expectText(form, 'Enter a complete, valid date and time');
    expect(await stored()).toEqual([]);
    await expectAccessible(page);

    await page.keyboard.type('123120990530P');
    await save(form);
    expect(await stored()).toMatchObject([{ expiresAt: '2099-12-31T16:30:00.000Z' }]);
  });

  async function pick(form: Locator, label: string, name: string): Promise<void> {
    await form.getByRole('combobox', { name: label, exact: true }).fill(name);
    await form.page().getByRole('option', { name }).click();
  }

  /** Types an expiry, picks the holder of a grant that has one, and then a user with no grant. */
  async function typeAndChangeUser(keys: string) {
    const { page, name, stored } = await setUp(TERMS);
    const other = await newUser(admin, { firstName: `Other${made}` });
    await click(page, 'Grant Access');
    const form = dialog(page, 'Grant Access');
    await form.getByLabel('Expires').pressSequentially(keys);
    await choose(form, 'Resource Type', 'Instant Report');
    await pick(form, 'User', name);
    await pick(form, 'Resource', name);
    await expectText(form, 'The current grant is read access until');
    await pick(form, 'User', `Other${made}`);
    await form.getByText('The current grant').waitFor({ state: 'detached' });
    const granted = async () =>
      (await stored()).filter(({ userId }: any) => userId === other.user.id);
    return { page, form, granted };
  }

  test('half an expiry outlasts a change of user, and is refused', async () => {
    const { page, form, granted } = await typeAndChangeUser('0215');
    await click(form, 'Grant Access');
    await expectText(form, 'Enter a complete, valid date and time');
    expect(await granted()).toEqual([]);

    // The month and the day are still there.
    await page.keyboard.press('ArrowRight');
    await page.keyboard.press('ArrowRight');
    await page.keyboard.type('20990530P');
    await save(form);
    expect(await granted()).toMatchObject([
      { expiresAt: '2099-02-15T16:30:00.000Z', reason: null },
    ]);
  });

  test("a typed expiry outlasts a change of user, even if it was the first user's too", async () => {
    const { form, granted } = await typeAndChangeUser('102520990230A');
    await save(form);
    expect(await granted()).toMatchObject([{ expiresAt: '2099-10-25T00:30:00.000Z' }]);
  });

  test('Edit fills them in, and only an emptied expiry makes the grant permanent', async () => {
    const { page, name, stored } = await setUp(TERMS);
    const form = await startEditing(page, name);
    expect(await form.getByLabel('Expires').inputValue()).toBe('2099-10-25T02:30');
    await expectAccessible(page);
    await expectFitsPhone(page);
    await choose(form, 'Access Level', 'Execute');
    await save(form);
    expect(await stored()).toMatchObject([{ accessLevel: 'execute', ...TERMS }]);

    await expectText(page.getByRole('row', { name }), 'Execute');
    await startEditing(page, name);
    await form.getByLabel('Expires').press('Backspace');
    await click(form, 'Save');
    await expectText(form, 'Enter a complete, valid date and time');
    for (let part = 0; part < 6; part++) {
      await page.keyboard.press('Backspace');
      await page.keyboard.press('ArrowRight');
    }
    await save(form);
    expect(await stored()).toMatchObject([{ accessLevel: 'execute', expiresAt: null }]);
  });

  test('granting another level keeps the expiry', async () => {
    const { page, name, stored } = await setUp(TERMS);
    const form = await startGranting(page, name);
    await choose(form, 'Access Level', 'Write');
    await expectText(form, 'The current grant is read access until Oct 25, 2099, 02:30');
    await save(form);
    expect(await stored()).toMatchObject([{ accessLevel: 'write', ...TERMS }]);
  });

  test('an edit asks again if the grant was changed or revoked meanwhile', async () => {
    const { page, name, give, stored } = await setUp({});
    const lookedUp = page.waitForResponse(/admin\/access\?.*resourceId/);
    const form = await startEditing(page, name);
    await lookedUp;
    await fill(form, { Reason: 'Mine' });
    const { id } = await give(TERMS);
    await click(form, 'Save');
    await expectText(form, /Nothing was saved: the user holds other terms[^]*until Oct 25, 2099/);
    expect(await stored()).toMatchObject([TERMS]);

    await admin.ok('DELETE', `/admin/access/${id}`);
    await click(form, 'Save');
    await expectText(form, 'this grant has been revoked');
    await expectText(form, 'Saving gives a new one');
    expect(await stored()).toEqual([]);
    await save(form);
    expect(await stored()).toMatchObject([
      { reason: 'Mine', expiresAt: '2099-10-25T00:30:00.000Z' },
    ]);
  });
});
