import type { Locator, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { newGroup } from '../access/helpers.ts';
import { type Client, grant, newUser, userFields } from '../harness/client.ts';
import { newAutoMail } from '../harness/mail.ts';
import { type Server, startServer } from '../harness/server.ts';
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
import { pick as choose } from './inputs.ts';
import { AS_ADMIN, card } from './report-screens.ts';

const describe = await describeWith('chromium');

const row = (page: Page, text: string) => page.locator('tbody tr').filter({ hasText: text });

async function pick(scope: Locator, label: string, text: string, option = text): Promise<void> {
  await scope.getByRole('combobox', { name: label, exact: true }).fill(text);
  await scope.page().getByRole('option', { name: option }).click();
}

async function paste(input: Locator, text: string): Promise<void> {
  await input.page().evaluate(`navigator.clipboard.writeText(${JSON.stringify(text)})`);
  await input.press('ControlOrMeta+v');
}

async function submit(form: Locator, label: string): Promise<void> {
  await click(form, label);
  await form.waitFor({ state: 'detached' });
}

describe('Groups, sharing and leavers', () => {
  let server: Server;
  let admin: Client;
  beforeAll(async () => {
    server = await startServer();
    admin = await server.admin();
  });
  afterAll(() => server.stop());

  const open = (path: string) =>
    openPage(`${server.url}${path}`, { ...AS_ADMIN, permissions: ['clipboard-write'] });
  const person = (username: string, lastName: string, more = {}) =>
    admin.ok(
      'POST',
      '/admin/users',
      userFields({ username, firstName: username, lastName, ...more }),
    );
  const groupNamed = async (q: string) =>
    (await admin.list('/admin/groups', { filter: { q } })).groups[0];
  const grantsOf = async (filter: object) => (await admin.list('/admin/access', { filter })).grants;

  test('fills a group by search, by a pasted list and from the user list', async () => {
    const [ann, bob] = [await person('ann', 'Ledger'), await person('bob', 'Ledger')];
    const cy = await person('cy', 'Field', { attributes: { region: ['East'] } });
    const dee = await person('dee', 'Field');
    const page = await open('/groups');
    await click(page, 'Create Group');
    const form = dialog(page, 'Create Group');
    await fill(form, { 'Group Name': 'Finance', Members: 'ledger' });
    await click(form, 'Add All 2 Matches');
    await paste(form.getByLabel('Members'), `${cy.email.toUpperCase()}\nde\nann`);
    await expectText(form, /Found 2 people\. Not found, and not added: de\.[^]*3 members/);

    await click(form, 'Attributes');
    await click(form, 'Add Attribute');
    await fill(form, { 'Attribute Name': 'Region', Values: 'North' });
    await page.keyboard.press('Enter');
    await expectAccessible(page);
    await expectFitsPhone(page);
    await click(form, 'Use region');
    await expectText(form.getByRole('group', { name: 'Chosen' }), 'ann Ledger (ann)');
    await fill(form, { Values: 'West, Coast' });
    await click(form, 'Attributes');
    await click(form, 'Create Group');
    await expectText(form, /Is “West, Coast” one value or several\?[^]*Nothing was saved/);
    expect(await groupNamed('Finance')).toBeUndefined();
    await expectAccessible(page);
    await click(form, 'Keep as One');
    await submit(form, 'Create Group');
    const { id, ...created } = await groupNamed('Finance');
    expect(created.memberIds).toEqual([ann.id, bob.id, cy.id]);
    expect(created.attributes).toEqual({ region: ['North', 'West, Coast'] });
    await expectText(row(page, 'Finance'), /3 members\s+ann Ledger, bob Ledger and 1 more/);

    // Someone whom another admin removed meanwhile does not come back.
    await click(row(page, 'Finance'), 'Edit');
    const edit = dialog(page, 'Edit Group');
    await edit.getByRole('checkbox', { name: 'bob Ledger' }).uncheck();
    await admin.ok('POST', `/admin/groups/${id}/members`, { remove: [ann.id] });
    await click(edit, 'Update Group');
    await expectText(edit, 'Someone else changed this while you were editing.');
    await submit(edit, 'Update Group');
    expect((await groupNamed('Finance')).memberIds).toEqual([cy.id]);

    await page.getByRole('link', { name: '1 member' }).click();
    await page.getByRole('table', { name: 'Users' }).waitFor();
    await expectCount(page.locator('tbody tr'), 1);
    await click(row(page, 'Member of Finance'), 'Edit');
    const user = dialog(page, 'Edit User');
    await click(user, 'Attributes');
    await expectText(user, /East[^]*From the group Finance\s+region:\s+North\s+West, Coast/);
    await fill(user, { Values: 'South; Islands' });
    await click(user, 'Split It');
    await submit(user, 'Update User');
    await submit(dialog(page, 'Success'), 'OK');
    const { attributes } = await admin.ok('GET', `/admin/users/${cy.id}`);
    expect(attributes).toEqual({ region: ['East', 'South', 'Islands'] });

    await click(page, 'Clear');
    await row(page, dee.email).getByRole('checkbox').check();
    const adding = dialog(page, 'Add to Group');
    for (const [name, option] of [
      ['Finance', 'Finance'],
      ['Sales', 'New group: Sales'],
    ] as const) {
      await click(page, 'Add to Group');
      await pick(adding, 'Group', name, option);
      await submit(adding, 'Add');
    }
    await expectText(row(page, dee.email), 'Member of Finance, Sales');
  });

  /** A schedule to which an editor has added an outside recipient, under another sender. */
  async function divertedBy(editor: Client, report: { id: string }) {
    const mailTo = ['team@example.com', 'friend@elsewhere.test'];
    const change = { mailTo, mailFrom: 'ceo@example.com' };
    await editor.ok('PUT', `/reports/auto-mail/${report.id}`, change);
  }

  test("lists a leaver's schedules, pauses one and hands them over", async () => {
    const leaver = await newUser(admin, { firstName: 'Lee', lastName: 'Leaver' });
    const heir = await person('hal', 'Heir');
    const group = await newGroup(admin, [leaver], { name: 'Payees' });
    const report = await newAutoMail(admin, { name: 'Payroll', mailGroupIds: [group.id] });
    await grant(admin, leaver, 'auto_mail', report.id, 'execute');
    await divertedBy(leaver, report);

    const page = await open('/access-control');
    await click(row(page, 'Lee Leaver'), 'Edit');
    const runOnly = page.getByRole('checkbox', { name: 'Run only' });
    expect(await runOnly.isChecked()).toBe(false);
    await runOnly.check();
    await submit(dialog(page, 'Edit Access'), 'Save');
    const offer = dialog(page, 'Hand Over Reports');
    await expectText(
      offer,
      /Payroll[^]*ceo@example.com\s+Set by them\s+To friend@elsewhere.test\s+Outside\s+Added by them\s+To team@example.com\s+To the group Payees \(1 member\)\s+Pause/,
    );
    await expectAccessible(page);
    await expectFitsPhone(page);
    await submit(offer, 'Close');
    await expectText(row(page, 'Lee Leaver'), 'Run only');

    await page.getByRole('link', { name: 'User Management' }).click();
    await click(row(page, leaver.user.email), 'Deactivate');
    await click(dialog(page, 'Deactivate User'), 'Deactivate');
    const outcome = dialog(page, 'Success');
    await expectText(outcome, 'To the group Payees (0 members)');
    await click(outcome, 'Pause Payroll');
    await expectText(outcome, 'Paused');
    expect((await admin.ok('GET', `/reports/auto-mail/${report.id}`)).isActive).toBe(false);
    await pick(outcome, 'New Owner', 'hal Heir');
    await click(outcome, 'OK');
    const question = dialog(page, 'Discard Changes');
    await expectText(question, 'You chose a new owner, but have not pressed Hand Over.');
    await submit(question, 'Keep Editing');
    await click(outcome, 'Hand Over');
    await expectText(outcome, '1 report was handed over to hal Heir. hal Heir cannot edit Payroll');
    const { reports } = await admin.list(`/admin/users/${heir.id}/reports`);
    expect(reports).toMatchObject([{ id: report.id }]);
    await submit(outcome, 'OK');
  });

  test('shares a folder with a group, whose deletion lists what its authors leave', async () => {
    const author = await newUser(admin, { firstName: 'Ada', lastName: 'Author' });
    const group = await admin.ok('POST', '/admin/groups', {
      name: 'Analysts',
      memberIds: [author.user.id],
    });
    const folder = await admin.ok('POST', '/folders', { name: 'Monthly', exact: true });
    const report = await newAutoMail(admin, { name: 'Margins', folderId: folder.id });

    const page = await open('/access-control?create=1');
    const form = dialog(page, 'Grant Access');
    await form.getByRole('combobox', { name: 'Grant To' }).click();
    await page.getByRole('option', { name: 'A group' }).click();
    await choose(form, 'Resource Type', 'Folder');
    await click(form, 'Grant Access');
    await expectText(form, /Please select a group[^]*Please select a resource/);
    await pick(form, 'Group', 'Analysts');
    await pick(form, 'Resource', 'Monthly');
    await choose(form, 'Access Level', 'Execute');
    await submit(form, 'Grant Access');
    expect(await grantsOf({ groupId: group.id })).toMatchObject([
      { resourceId: folder.id, accessLevel: 'execute', runOnly: true },
    ]);

    await page.getByRole('link', { name: 'Auto Mail Reports' }).click();
    await page.getByRole('link', { name: 'Monthly', exact: true }).click();
    await click(page, 'Share');
    const share = dialog(page, 'Share');
    await expectText(share, /Ada Author.*\s+through the group Analysts, on the folder Monthly/);
    await click(share, 'Add the group Analysts');
    await choose(share, 'Access', 'Can author');
    await expectText(share, /replaces these terms:\s+Analysts \(group\) can run, with no expiry/);
    await expectAccessible(page);
    await expectFitsPhone(page);
    await submit(share, 'Share');

    await click(page, 'Share');
    await expectText(share, `Ada Author (${author.user.username}) cannot author yet`);
    await pick(share, 'People and Groups', 'analysts');
    await choose(share, 'Access', 'Can author');
    await share.getByRole('combobox', { name: 'Data Source' }).click();
    await page.getByRole('option').first().click();
    await submit(share, 'Share');
    await divertedBy(author, report);

    const [{ resourceName: source }] = await grantsOf({ resourceType: 'data_source' });
    const revoke = dialog(page, 'Revoke Access');
    await click(page, 'Share');
    await expectText(share, `Data sources: ${source} (through the group Analysts)`);
    await pick(share, 'People and Groups', 'Ada');
    await choose(share, 'Access', 'Can author');
    await expectText(share, `(${author.user.username}): ${source} (through the group Analysts)`);
    await click(share, 'Revoke Access');
    await expectText(revoke, 'Its members keep what other grants give them.');
    await expectText(revoke, `Their grants on data sources stay: ${source}.`);
    await submit(revoke, 'Cancel');
    await submit(share, 'Close');

    await admin.ok('PUT', `/reports/auto-mail/${report.id}`, { locked: true });
    await click(card(page, 'Margins'), 'More actions');
    await page.getByRole('menuitem', { name: 'Share' }).click();
    await expectText(share, /From the folder Monthly[^]*on the folder Monthly, as an author/);
    await expectText(share.getByRole('group', { name: 'People with access' }), /Can run$/);

    // A grant that came after the dialog had loaded is not replaced unseen.
    await pick(share, 'People and Groups', 'Ada');
    await grant(admin, author, 'auto_mail', report.id, 'read');
    await click(share, 'Share');
    await expectText(share, /Nothing was shared[^]*Ada Author \(.+@.+\) can view, with no expiry/);
    await submit(share, 'Share');
    await admin.ok('PUT', `/reports/auto-mail/${report.id}`, { locked: false });
    expect(await grantsOf({ userId: author.user.id })).toMatchObject([
      { accessLevel: 'execute', runOnly: true },
    ]);

    await page.getByRole('link', { name: 'Access Control' }).click();
    await pick(page.locator('main'), 'Filter by user', 'Ada');
    await click(row(page, 'Margins'), 'Revoke Access');
    await expectText(revoke, `Ada Author (${author.user.email}) of run-only access to Margins`);
    await expectText(
      revoke,
      /They keep access by other grants:\s+Can run and edit, through the group Analysts/,
    );
    await expectAccessible(page);
    await submit(revoke, 'Cancel');
    await page.getByRole('note').getByRole('link', { name: 'Analysts' }).click();
    await expectCount(row(page, 'Analysts'), 2);

    await page.getByRole('link', { name: 'Groups' }).click();
    await click(row(page, 'Analysts'), 'Delete');
    await expectText(dialog(page, 'Delete Group'), 'Its 2 grants are revoked at once');
    await submit(dialog(page, 'Delete Group'), 'Delete');
    await expectText(dialog(page, 'Hand Over Reports'), /Ada Author[^]*Margins[^]*Outside/);
  });
});
