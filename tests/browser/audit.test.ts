import { join } from 'node:path';
import Database from 'better-sqlite3';
import type { Locator, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { grantGroup, newFolder, newGroup } from '../access/helpers.ts';
import { type Client, newUser, userFields } from '../harness/client.ts';
import { autoMailFields } from '../harness/mail.ts';
import { type Server, startServer, temporaryFolder } from '../harness/server.ts';
import {
  ADMIN,
  click,
  downloadFrom,
  expectAccessible,
  expectCount,
  expectFitsPhone,
  expectText,
  fill,
  openPage,
  signIn,
  USER,
} from './harness.ts';
import { rowsOfWorkbook } from './spreadsheets.ts';
import { expectTableFits, sortBy } from './tables.ts';

const AUDITOR = { username: 'auditor', password: 'auditor123' };
const today = new Date();
/** The demo's story is set around the latest one that is a month past. */
const MARCH_31 = `${today.getUTCFullYear() - (today.getUTCMonth() < 4 ? 1 : 0)}-03-31`;

let server: Server;
let admin: Client;

beforeAll(async () => {
  server = await startServer({ demo: true, env: { EXPORT_DIR: temporaryFolder() } });
  admin = await server.admin();
});
afterAll(() => server?.stop());

function region(page: Page, name: string): Locator {
  return page.getByRole('region', { name, exact: true });
}

function openTab(page: Page, name: string): Promise<void> {
  return page.getByRole('tab', { name, exact: true }).click();
}

async function pick(page: Page, label: string, name: string): Promise<void> {
  await page.getByRole('combobox', { name: label, exact: true }).fill(name);
  await page.getByRole('option', { name: new RegExp(`^${name}`) }).waitFor();
  await page.keyboard.press('Enter');
}

/** Waits until the table's rows match, in order. */
async function expectRows(scope: Locator, ...rows: RegExp[]): Promise<void> {
  const texts = async () =>
    (await scope.locator('tbody tr').allInnerTexts()).map((text) =>
      text.replace(/\s+/g, ' ').trim(),
    );
  await expect.poll(texts).toEqual(rows.map((row) => expect.stringMatching(row)));
}

async function exported(panel: Locator): Promise<string[]> {
  const { bytes } = await downloadFrom(panel.getByRole('button', { name: 'Export CSV' }));
  return bytes.toString().trim().split('\r\n').slice(1);
}

async function expectUsable(page: Page): Promise<void> {
  await expectCount(page.locator('[aria-busy=true]'), 0);
  await expectAccessible(page);
  await expectFitsPhone(page);
}

test('an auditor finds who could run Payroll on 31 March, who allowed it, and what they downloaded', async () => {
  const page = await openPage(`${server.url}/login`);
  await signIn(page, AUDITOR);
  await page.getByRole('link', { name: 'Audit', exact: true }).click();
  await openTab(page, 'Access');
  await pick(page, 'Resource', 'Payroll');
  await fill(page, { Date: MARCH_31 });

  const access = region(page, 'Who had access');
  await expectText(access, /As of Mar 31, \d{4}, 23:59:59, UTC time/);
  await expectRows(
    access,
    // Payroll is locked, so only an admin could edit it.
    /^user .* Execute could run Grant admin .* Reconciles payroll at month end$/,
    /^contractor .* Execute could run Grant until .* admin .* Covers the year-end close$/,
    /^admin .* Execute could run and edit Administrator/,
  );
  const uses = region(page, 'Runs and downloads');
  await expectText(uses, /contractor downloaded the Excel file .*"Payroll"[^]*contractor ran/);
  await expectCount(uses.getByRole('listitem'), 2);
  await expectUsable(page);

  const { bytes } = await downloadFrom(access.getByRole('button', { name: 'Export Excel' }));
  const [titles, ...rows] = await rowsOfWorkbook(bytes);
  expect(rows.map((row) => [row[1], row[titles.indexOf('asOf')]])).toEqual(
    ['user', 'contractor', 'admin'].map((name) => [name, `${MARCH_31}T23:59:59.999Z`]),
  );

  await uses.getByRole('link', { name: 'Evidence' }).click();
  await expectRows(
    region(page, 'Evidence'),
    /by contractor Payroll Run · version \d .* to .* Completed \d+ rows [0-9a-f]{64}$/,
  );
  expect(await exported(region(page, 'Evidence'))).toEqual([expect.stringContaining('contractor')]);
  await expectUsable(page);
});

test('the timeline steps event by event, and a date follows the time zone', async () => {
  const page = await openPage(`${server.url}/audit/access?at=${MARCH_31}`, { as: AUDITOR });
  const timeline = region(page, 'Timeline');
  const contractor = page.getByRole('row', { name: /^contractor/ });
  await expectText(timeline, 'admin granted contractor execute access');
  await expectText(contractor, 'by admin');
  await expectUsable(page);

  await timeline.getByRole('button', { name: 'Previous event' }).press('Enter');
  await expectText(timeline, 'admin created the account contractor');
  await expect.poll(() => contractor.innerText()).not.toContain('by admin');
  await page.keyboard.press('Enter');
  await expectCount(contractor, 0);
  await timeline.getByRole('button', { name: 'Next event' }).click();
  await expectCount(contractor, 1);
  await timeline.getByRole('slider').press('Home');
  await expectRows(region(page, 'Who had access'), /^admin/);

  await fill(page, { Date: MARCH_31 });
  await page.getByLabel('Time zone').selectOption('Asia/Tokyo');
  await expectText(region(page, 'Who had access'), '23:59:59, Asia/Tokyo time');
  expect((await exported(region(page, 'Who had access')))[0]).toContain(
    `${MARCH_31}T14:59:59.999Z`,
  );
});

test('a link holds its time zone, for a reload, another reader and the other views', async () => {
  const page = await openPage(`${server.url}/audit/access`, {
    as: AUDITOR,
    timezoneId: 'America/Denver',
  });
  const access = region(page, 'Who had access');
  await fill(page, { Date: MARCH_31 });
  await expectText(access, '23:59:59, America/Denver time');
  const other = await openPage(page.url(), { as: AUDITOR });
  await expectText(region(other, 'Who had access'), '23:59:59, America/Denver time');

  await page.getByLabel('Time zone').selectOption('Asia/Tokyo');
  await expectText(access, '23:59:59, Asia/Tokyo time');
  await page.reload();
  await expectText(access, '23:59:59, Asia/Tokyo time');
  expect((await exported(access))[0]).toContain(`${MARCH_31}T14:59:59.999Z`);

  await click(page, 'Clear');
  await access.getByRole('link', { name: 'admin', exact: true }).click();
  await page.getByRole('link', { name: 'View access' }).click();
  await openTab(page, 'Accounts');
  await page.reload();
  expect(await page.getByLabel('Time zone').inputValue()).toBe('Asia/Tokyo');
});

test.each([
  ['BST', 'is BST, an ambiguous abbreviation'],
  ['Mars/Olympus', 'is not a time zone'],
])('a link in the zone %s gets no answer until another is chosen', async (zone, cause) => {
  const url = `${server.url}/audit/access?at=${MARCH_31}&timeZone=${zone}`;
  const page = await openPage(url, { as: AUDITOR });
  await expectText(page, cause);
  await expectCount(region(page, 'Who had access'), 0);
  await page.getByLabel('Time zone').selectOption('Europe/London');
  await expectText(region(page, 'Who had access'), /Mar 31, \d{4}, 23:59:59, Europe\/London time/);
});

test('a link with a filter that cannot be read gets no answer until that is removed', async () => {
  const page = await openPage(`${server.url}/audit`, { as: AUDITOR });
  await region(page, 'Activity').waitFor();
  for (const [link, cause] of [
    ['access?at=2026-02-30', '"at" must be a date'],
    ['access?at=2026-3-31', '"at" must be a date'],
    ['accounts?at=2026-12-26T20:20', '"at" must be a date'],
    ['activity?from=yesterday', '"from" must be a date'],
    ['evidence?to=2026-03-31T17:00:00Z', '"to" must be a date'],
    ['evidence?to=2026-03-31&to=2026-04-30', '"to" is given more than once'],
    ['access?person=admin', '"person" must name a user'],
    ['access?resource=report:1', '"resource" must name a report'],
    ['activity?kind=grant', '"kind" is not a type of activity'],
    ['changes?from=2025-11-01&to=2025-11-31&timeZone=UTC', '"to" must be a date'],
  ]) {
    await page.goto(`${server.url}/audit/${link}`);
    await expectText(page.getByRole('alert'), cause);
    await expectCount(page.getByRole('button', { name: 'Export CSV' }), 0);
  }
  await expectAccessible(page);
  await expectFitsPhone(page);
  await click(page, 'Remove');
  await region(page, 'Changes in access').waitFor();
  expect(new URL(page.url()).search).toBe('?from=2025-11-01&timeZone=UTC');
});

test('nobody is said to have been able to run an inactive report', async () => {
  const { id } = await admin.ok('POST', '/reports/instant', { name: 'Old', query: 'SELECT 1' });
  await admin.ok('PUT', `/reports/instant/${id}`, { isActive: false });
  const url = `${server.url}/audit/access?resource=instant_report:${id}`;
  const page = await openPage(url, { as: AUDITOR });
  const access = region(page, 'Who had access');
  await expectRows(access, /Old Instant Report, inactive Execute not usable while inactive/);
  await expectText(region(page, 'Timeline'), 'admin paused the instant report "Old"');
  await expectUsable(page);
  await click(page, 'Previous event');
  await expectRows(access, /Old Instant Report Execute could run and edit/);
});

test('changes between dates, accounts as they were, and the history of a deleted report', async () => {
  const page = await openPage(`${server.url}/audit/changes`, { as: AUDITOR });
  const changes = region(page, 'Changes in access');
  await pick(page, 'Resource', 'Payroll');
  await pick(page, 'Person', 'contractor');
  await expectRows(changes, /Lost .* The grant expired/, /Gained .* Covers the year-end close/);
  await expectUsable(page);
  await fill(page, { To: MARCH_31 });
  await expectRows(changes, /Gained/);
  expect(await exported(changes)).toEqual([expect.stringContaining('gained')]);

  await openTab(page, 'Accounts');
  await expectRows(region(page, 'Accounts'), /^admin/, /^user/, /^auditor/);
  await fill(page, { Date: MARCH_31 });
  await expectRows(
    region(page, 'Accounts'),
    /^admin/,
    /^user/,
    /^auditor/,
    /^contractor .* Active/,
  );
  await sortBy(page, 'Account');
  await expectRows(region(page, 'Accounts'), /^admin/, /^auditor/, /^contractor/, /^user/);
  await page.reload();
  await expectRows(region(page, 'Accounts'), /^admin/, /^auditor/, /^contractor/, /^user/);
  expect(await exported(region(page, 'Accounts'))).toHaveLength(4);
  await expectUsable(page);

  await openTab(page, 'History');
  const deleted = page.getByRole('row', { name: 'Payroll Instant Report Deleted' });
  await deleted.waitFor();
  await expectUsable(page);
  await deleted.getByRole('link').click();
  const edit = region(page, 'History of Payroll')
    .getByRole('listitem')
    .filter({ hasText: 'changed the SQL' });
  await expectText(edit, 'Reason: Finance asked for the headcount');
  await expectText(edit.getByRole('deletion'), 'department, gross_pay');
  await expectText(edit.getByRole('insertion'), 'department, headcount, gross_pay');
  await expectUsable(page);
});

test('an admin filters the activity, and pages through the grid', async () => {
  const page = await openPage(`${server.url}/audit`, { as: ADMIN });
  const activity = region(page, 'Activity');
  await pick(page, 'Done by', 'admin');
  await pick(page, 'About', 'user');
  await activity.getByLabel('Type').selectOption('Grants');
  await activity.getByLabel('Search activity').fill('stand-in');
  await expectCount(activity.getByRole('listitem'), 1);
  await click(activity, 'Show details');
  await expectText(activity, /Access level\s+execute → read/);
  expect(await exported(activity)).toEqual([expect.stringContaining('The stand-in is over')]);
  await expectUsable(page);

  for (let count = 0; count < 13; count++) {
    await admin.ok('POST', '/admin/users', userFields({ username: `clerk${count}` }));
  }
  await openTab(page, 'Access');
  await click(region(page, 'Who had access'), 'Next page');
  await expectRows(region(page, 'Who had access'), /^clerk12 .* Execute Open to all/);

  const username = 'clerk'.repeat(20);
  const email = `${'clerk'.repeat(12)}@${'subsidiary'.repeat(6)}.example.com`;
  await admin.ok('POST', '/admin/users', userFields({ username, email }));
  await openTab(page, 'Evidence');
  await expectText(region(page, 'Evidence'), /File name: new-products.csv, .*Mode: Add rows/);
  for (const view of ['accounts?', 'changes?', 'history?', 'access?layout=list&']) {
    await page.goto(`/audit/${view}q=clerkclerk`);
    await expectText(page.getByRole('table'), username);
    await expectTableFits(page);
  }
});

test('an access is explained by its group, its folder and its own rows', async () => {
  const wendy = await newUser(admin, { username: 'wendy' });
  const group = await newGroup(admin, [wendy], {
    name: 'Treasury',
    attributes: { region: ['West'] },
  });
  const folder = await newFolder(admin, undefined, 'Quarterly');
  await admin.ok('POST', '/reports/instant', {
    name: 'Cash',
    folderId: folder.id,
    query: "SELECT 1 WHERE 'West' IN (:region)",
    parameters: [{ name: 'region', type: 'text', from: 'user.attributes.region' }],
  });
  await grantGroup(admin, group, 'folder', folder.id, 'execute');
  await admin.ok('PUT', `/admin/groups/${group.id}`, { attributes: { region: ['East, West'] } });
  const path = 'through the group Treasury, on the folder Quarterly';

  const page = await openPage(`${server.url}/audit/access`, { as: AUDITOR });
  await pick(page, 'Person', 'Treasury');
  const access = region(page, 'Who had access');
  await expectRows(
    access,
    new RegExp(`^wendy .* Run only could run Own rows, region: "East, West" Grant ${path} admin`),
  );
  await expectRows(
    region(page, 'Changes in access'),
    new RegExp(
      `Changed .* ${path} Own rows, region: West → region: "East, West" admin changed the attributes`,
    ),
    /Gained .* admin granted the group Treasury/,
  );
  await expectUsable(page);

  await access.getByRole('link', { name: 'wendy' }).click();
  await click(region(page, 'History of wendy'), 'Access');
  await expectText(region(page, 'History of wendy'), path);

  await openTab(page, 'Accounts');
  await page.getByLabel('Search accounts').fill('wendy');
  await expectRows(region(page, 'Accounts'), /Treasury region: East/);
  await page.getByRole('link', { name: 'Treasury' }).click();
  await expectText(region(page, 'History of Treasury'), /Attribute region\s+West → "East, West"/);

  await page.goto(`/audit/history/folder/${folder.id}`);
  await page.getByRole('link', { name: 'View access' }).click();
  await expectRows(
    access,
    /^wendy .* Cash/,
    /^admin .* could edit, and run as others Own rows, no region/,
  );

  await page.setViewportSize({ width: 390, height: 844 });
  const changes = region(page, 'Changes in access');
  await expectCount(changes.getByRole('columnheader'), 1);
  await expectText(changes, /Changed[^]*wendy[^]*Cash[^]*admin changed the attributes/);
  expect((await changes.getByRole('table').boundingBox())?.width).toBeLessThan(390);
});

test("a report's access names the groups that it was mailed to, and where else it went", async () => {
  const member = await newUser(admin, { username: 'cashier' });
  const group = await newGroup(admin, [member], { name: 'Cashiers' });
  const folder = { name: 'Cash archive', type: 'folder', path: 'cash' };
  const { id: destinationId } = await admin.ok('POST', '/admin/destinations', folder);
  const destinations = [{ destinationId, formats: ['csv'] }];
  const fields = autoMailFields({ mailTo: [], mailGroupIds: [group.id], destinations });
  const { id } = await admin.ok('POST', '/reports/auto-mail', fields);
  const url = `${server.url}/audit/access?resource=auto_mail:${id}&via=recipient`;
  const page = await openPage(url, { as: AUDITOR });
  const access = region(page, 'Who had access');
  await expectRows(access, /^cashier .* By mail Mail recipient through the group Cashiers/);
  await expectText(region(page, 'Changes in access'), 'through the group Cashiers');
  await expectText(
    page.getByRole('note'),
    'This report was also set to go to the destination Cash archive',
  );
  await expectUsable(page);
  await page.goto(`${url}&layout=grid&person=group:${group.id}`);
  await expectRows(access, /^cashier .* By mail by mail through the group Cashiers$/);

  const fromData = { mailGroupIds: [], burstColumn: 'email', burstRecipients: 'data' };
  await admin.ok('PUT', `/reports/auto-mail/${id}`, fromData);
  await page.reload();
  await expectText(page.getByRole('note'), 'This report was set to go to recipients from its data');
});

test('a regular user is denied', async () => {
  const page = await openPage(`${server.url}/audit/access`, { as: USER });
  await expectText(page, /Access Denied\s+You don't have permission to access the audit trail\./);
  await expectCount(page.getByRole('link', { name: 'Audit', exact: true }), 0);
});

// Last, because it damages the log.
test('Verify accepts a kept digest, refuses another, and names an edited event', async () => {
  const page = await openPage(`${server.url}/audit/integrity`, { as: AUDITOR });
  const verify = region(page, 'Verify the log');
  await click(page, 'Seal Now');
  await expectText(page, 'Keep its digest outside Almanac');
  await expect.poll(() => region(page, 'Seals').getByRole('code').count()).toBeGreaterThan(1);
  await fill(page, {
    'Kept digest': await region(page, 'Seals').getByRole('code').first().innerText(),
  });
  await page.keyboard.press('Enter');
  await expectText(verify, /The log is intact[^]*still holds the seal that you kept/);
  await expectText(region(page, 'What this does not prove'), 'both the secret key and the store');

  await fill(page, { 'Kept digest': '0'.repeat(64) });
  await click(verify, 'Verify');
  await expectText(verify, 'Verification failed');

  const log = new Database(join(server.dataDir, 'events.sqlite'));
  const edited = log
    .prepare(
      `UPDATE events SET data = replace(data, 'year-end close', 'whole year') WHERE data LIKE '%year-end close%' RETURNING revision`,
    )
    .get() as { revision: number };
  log.close();
  await fill(page, { 'Kept digest': '' });
  await click(verify, 'Verify');
  await expectText(verify.getByRole('table'), new RegExp(`access\\s+${edited.revision}\\s`));
  await expectUsable(page);
});
