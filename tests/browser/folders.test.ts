import type { Locator, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type Client, grant, newUser } from '../harness/client.ts';
import type { Server } from '../harness/server.ts';
import { describeWith } from '../stack/skip.ts';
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
import { optionsOf, pick } from './inputs.ts';
import {
  AS_ADMIN,
  asUser,
  buttonsOf,
  card,
  choose,
  editor,
  MARCH,
  region,
  SALES_QUERY,
  startServerWithSales,
} from './report-screens.ts';

const describe = await describeWith('chromium');

const ODD_NAME = `<b>%{x}</b> & ${'W'.repeat(80)}`;

async function expectCards(page: Page, names: string[]): Promise<void> {
  const titles = page.getByRole('article').getByRole('heading');
  await expect.poll(async () => (await titles.allInnerTexts()).sort()).toEqual(names);
}

function follow(scope: Page | Locator, name: string): Promise<void> {
  return scope.getByRole('link', { name, exact: true }).click();
}

async function chooseForFolder(page: Page, entry: string): Promise<void> {
  await click(page, 'Folder actions');
  await page.getByRole('menuitem', { name: entry }).click();
}

describe('Folders', () => {
  let server: Server;
  let admin: Client;
  beforeAll(async () => {
    server = await startServerWithSales();
    admin = await server.admin();
  });
  afterAll(() => server.stop());

  const folder = (name: string, parentId?: string) =>
    admin.ok('POST', '/folders', { name, parentId });
  const report = (name: string, folderId?: string, more = {}) =>
    admin.ok('POST', '/reports/instant', { name, query: SALES_QUERY, folderId, ...more });
  const stored = (id: string) => admin.ok('GET', `/reports/instant/${id}`);
  const folderInput = (scope: Page | Locator) =>
    scope.getByRole('combobox', { name: 'Folder', exact: true });

  test('an admin moves the matches to a new folder, and is told which grants count', async () => {
    const [costs, , stock] = await Promise.all(
      ['Ledger costs', 'Ledger sales', 'Stock'].map((name) => report(name)),
    );
    const page = await openPage(`${server.url}/instant-reports`, AS_ADMIN);
    await expectCards(page, ['Ledger costs', 'Ledger sales', 'Stock']);
    await expectCount(page.getByRole('checkbox'), 0);
    await choose(card(page, 'Stock'), 'Select');
    await expectText(page, '1 selected.');
    await expectCount(page.getByRole('checkbox'), 3);
    await click(page, 'Select None');

    const move = dialog(page, 'Move to a Folder');
    await fill(page, { 'Search reports': 'ledger' });
    await click(page, 'Move All Matches');
    await fill(move, { 'New Folder': 'Finance / Monthly' });
    await click(move, 'Move');
    await expectText(move, 'A folder name cannot hold " / "');
    await fill(move, { 'New Folder': 'Finance' });
    await click(move, 'Move');
    await expectText(page, 'Moved 2 instant reports to Finance.');
    await click(page, 'Share Folder');
    await expectText(page.getByRole('dialog'), 'Finance');
    await page.keyboard.press('Escape');
    await expectText(card(page, 'Ledger costs'), 'Finance');
    await follow(page, 'Top Level');
    await expectCards(page, ['Stock']);
    await follow(page.getByRole('list', { name: 'Folders' }), 'Finance');
    await expectCards(page, ['Ledger costs', 'Ledger sales']);

    const { folderId: financeId } = await stored(costs.id);
    const odd = await folder(ODD_NAME);
    const [ann, bob] = [
      await newUser(admin, { firstName: 'Ann', lastName: 'Ash' }),
      await newUser(admin, { firstName: 'Bob', lastName: 'Birch' }),
    ];
    await grant(admin, ann, 'folder', financeId, 'execute');
    await page.reload();
    await page.getByRole('checkbox', { name: 'Select Ledger costs' }).check();
    await click(page, 'Select All');
    await expectText(page, '2 selected.');
    await expectAccessible(page);
    await click(page, 'Move');
    await folderInput(move).fill('no such');
    await page.keyboard.press('Tab');
    await click(move, 'Move');
    await expectText(move, 'Choose a folder from the list');
    await folderInput(move).fill('www');
    await page.keyboard.press('Enter');
    await expectText(
      move.getByRole('list', { name: /would cease .* keep what other grants give/ }),
      `Ann Ash (${ann.user.email}): Can run`,
    );

    // A grant that the dialog did not show stops the move once.
    await grant(admin, bob, 'folder', odd.id, 'write');
    await click(move, 'Move');
    await expectText(move, 'Nothing was moved yet');
    await expectText(
      move.getByRole('list', { name: /would start .* only viewing/ }),
      `Bob Birch (${bob.user.email}): Can author`,
    );
    expect((await stored(costs.id)).folderId).toBe(financeId);
    await expectAccessible(page);
    await expectFitsPhone(page);
    await click(move, 'Move');
    await expectText(page, 'No instant reports in this folder');

    await chooseForFolder(page, 'Delete');
    await click(dialog(page, 'Delete Finance'), 'Delete');
    await expectCards(page, ['Stock']);

    const parameters = [{ name: 'region', type: 'text', from: 'user.attributes.region' }];
    await admin.ok('PUT', `/reports/instant/${stock.id}`, {
      query: 'SELECT 1 FROM sales WHERE region IN (:region)',
      parameters,
    });
    await grant(admin, ann, 'instant_report', stock.id, 'execute');
    await choose(card(page, 'Stock'), 'Share');
    await expectText(page.getByRole('group', { name: 'People with access' }), 'Has no region');
    await expectAccessible(page);
    await click(dialog(page, 'Share'), 'Close');

    await follow(page, ODD_NAME);
    await expectCards(page, ['Ledger costs', 'Ledger sales']);
    await expectFitsPhone(page);
    await chooseForFolder(page, 'Delete');
    await click(page.getByRole('dialog'), 'Delete');
    await expectText(page.getByRole('dialog'), 'Only an empty folder can be deleted.');
    await click(page.getByRole('dialog'), 'Cancel');
    await chooseForFolder(page, 'Rename');
    await fill(page, { 'Folder Name': 'Books' });
    await click(page, 'Rename');
    await expectText(page.getByRole('navigation', { name: 'Folder path' }), /Top Level\s+Books/);

    // An edit leaves a report where someone else has put it meanwhile.
    await click(card(page, 'Ledger costs'), 'Edit');
    const items = [{ resourceType: 'instant_report', resourceId: costs.id }];
    await admin.ok('POST', '/folders/move', { folderId: null, items });
    await fill(page, { 'Report Name': 'Costs' });
    await click(page, 'Update Report');
    await expectText(page, 'Someone else changed this while you were editing.');
    await click(page, 'Update Report');
    await expectCards(page, ['Ledger sales']);
    expect(await stored(costs.id)).toMatchObject({ name: 'Costs', folderId: null });

    await choose(card(page, 'Ledger sales'), 'Schedule by Mail');
    expect(await folderInput(dialog(page, 'Create Auto Mail Report')).inputValue()).toBe('Books');
  });

  test('a user whose reports are all in subfolders sees them at once, whatever the link', async () => {
    const [sales, hidden] = [await folder('Sales'), await folder('Hidden')];
    const monthly = await folder('Monthly', sales.id);
    const parameters = [{ name: 'me', type: 'text', from: 'user.username' }];
    await report('By region', monthly.id, { query: 'SELECT :me', parameters });
    const user = await newUser(admin);
    await grant(admin, user, 'folder', sales.id, 'execute');

    const page = await openPage(`${server.url}/instant-reports?create=1`, asUser(user));
    await expectText(card(page, 'By region'), /Own rows\s+Sales \/ Monthly/);
    expect(await buttonsOf(card(page, 'By region'))).toEqual(['More actions', 'Run Report']);
    await expectCount(page.getByRole('button', { name: /Create Report|New Folder|Select/ }), 0);
    await follow(page, 'Sales');
    await expectText(page, 'No instant reports directly in this folder');

    await page.goto(`/auto-mail?folder=${monthly.id}`);
    await follow(page, 'It holds 1 instant report');
    await expectCards(page, ['By region']);

    await page.goto(`/instant-reports?folder=${hidden.id}`);
    await expectText(page, 'The folder in this link no longer exists, or is not shared with you.');
    await expectCards(page, ['By region']);
    await expectAccessible(page);
  });

  test('an upload is made in the open folder, and stays open to everyone when moved', async () => {
    const { id } = await folder('Imports');
    const page = await openPage(`${server.url}/master-upload?folder=${id}`, AS_ADMIN);
    await expectText(page, 'No upload configurations in this folder');
    await click(page, 'Create Upload');
    await expectText(page, 'Unless it is restricted, an upload is open to everyone in any folder.');
    await fill(page, {
      'Upload Name': 'Customers',
      'Database Table Name': 'sales',
      'Column Mapping': 'Customer:customer',
    });
    await click(page.getByRole('dialog'), 'Create Upload');
    await expectCards(page, ['Customers']);

    await choose(card(page, 'Customers'), 'Move');
    const move = dialog(page, 'Move to a Folder');
    await fill(move, { 'New Folder': 'Daily' });
    await expectText(move, 'not restricted, so it stays open to everyone in any folder');
    await click(move, 'Move');
    await expectText(page, 'Moved 1 upload configuration to Imports / Daily.');
    await click(page, 'New Folder');
    await fill(page, { 'Folder Name': 'Weekly' });
    await click(page, 'Create Folder');
    await follow(page, 'Weekly');
    await chooseForFolder(page, 'Move');
    expect(await (await optionsOf(move, 'Folder')).allInnerTexts()).not.toContain('Weekly');
    await page.getByRole('option', { name: 'Imports / Daily' }).click();
    await click(move, 'Move');
    await expectText(page.getByRole('navigation', { name: 'Folder path' }), /Daily\s+Weekly/);

    await fill(page, { 'Search uploads': 'customers' });
    await card(page, 'Customers').getByRole('link', { name: 'Imports / Daily' }).click();
    await expect.poll(() => page.getByLabel('Search uploads').inputValue()).toBe('');
    await expectCards(page, ['Customers']);
    await expectAccessible(page);
    await expectFitsPhone(page);
  });

  test('an author creates, previews and runs a report in a folder of theirs', async () => {
    const [north, south] = [await folder('North'), await folder('South')];
    const author = await newUser(admin);
    for (const { id } of [north, south]) await grant(admin, author, 'folder', id, 'write');
    await grant(admin, author, 'data_source', 'default', 'read');

    const page = await openPage(`${server.url}/instant-reports?create=1`, asUser(author));
    const form = dialog(page, 'Create Instant Report');
    await fill(form, { 'Report Name': 'Northern sales' });
    await editor(form).fill(SALES_QUERY);
    await click(form, 'Tables');
    await expectText(region(form, 'Tables'), 'sales');
    await click(form, 'Preview');
    await fill(form, MARCH);
    await click(form, 'Refresh');
    await expectText(form, 'Cedar');
    await click(form, 'More Options');
    await expectCount(form.getByLabel('Locked'), 0);
    await click(form, 'Create Report');
    await expectText(form, 'Choose a folder from the list');
    await page.keyboard.press('Tab');
    expect(await (await optionsOf(form, 'Folder')).allInnerTexts()).toEqual(['North', 'South']);
    await page.keyboard.press('Tab');
    await pick(form, 'Folder', 'North');

    await click(form, 'Open in Editor');
    await form.waitFor({ state: 'detached' });
    expect(await folderInput(page).inputValue()).toBe('North');
    await expectAccessible(page);
    await click(page, 'Create Report');
    await expectText(page.getByRole('navigation', { name: 'Folder path' }), 'North');
    await click(card(page, 'Northern sales'), 'Run Report');
    await fill(dialog(page, 'Run Report'), MARCH);
    await click(dialog(page, 'Run Report'), 'Run Report');
    await expectText(page, 'Report generated successfully!');
    await page.goBack();

    await choose(card(page, 'Northern sales'), 'Schedule by Mail');
    const mail = dialog(page, 'Create Auto Mail Report');
    await expectText(mail, 'The admins are told of outside recipients and a changed sender.');
    await fill(mail, { 'Mail From': author.user.email, 'Mail To': author.user.email });
    await click(mail, 'Create Report');
    await card(page, 'Northern sales').getByRole('button', { name: 'Run Now' }).waitFor();
    const { reports } = await author.ok('GET', '/reports/auto-mail');
    expect(reports).toMatchObject([{ folderId: north.id, dataSourceId: 'default' }]);

    await admin.ok('POST', `/admin/users/${author.user.id}/hand-over`, { toUserId: admin.user.id });
    await page.reload();
    await expectText(card(page, 'Northern sales'), 'Owner: admin');
  });
});
