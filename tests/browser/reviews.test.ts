import { expect, test } from 'vitest';
import { grantGroup, newFolder, newGroup } from '../access/helpers.ts';
import { grant, newUser, USER_PASSWORD } from '../harness/client.ts';
import { newReport, runToEnd, xlsxRows } from '../harness/reports.ts';
import { ADMIN_PASSWORD, startServer } from '../harness/server.ts';
import { decideRest, openReview, REVIEWS } from '../reviews/helpers.ts';
import { describeWith } from '../stack/skip.ts';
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
import { pick } from './inputs.ts';
import { expectTableFits } from './tables.ts';

const describe = await describeWith('chromium');

describe('Access reviews', () => {
  test('an auditor opens one, and a department head decides and signs it', async () => {
    const server = await startServer();
    const admin = await server.admin();
    const person = (firstName: string, more = {}) =>
      newUser(admin, { username: firstName.toLowerCase(), firstName, lastName: 'Lee', ...more });
    await person('Audrey', { isAuditor: true });
    const [rita, bob, cyd] = [await person('Rita'), await person('Bob'), await person('Cyd')];
    const folder = await newFolder(admin, undefined, 'Money');
    const cash = await newReport(admin, 'SELECT 1 AS one', { name: 'Cash', folderId: folder.id });
    const finance = await newGroup(admin, [rita, bob, cyd], { name: 'Finance' });
    await grantGroup(admin, finance, 'folder', folder.id, 'execute', { runOnly: true });
    await grant(admin, cyd, 'instant_report', cash.id, 'read');
    await runToEnd(bob, cash.id);
    const as = (username: string) => ({ as: { username, password: USER_PASSWORD } });

    const opener = await openPage(`${server.url}/reviews`, as('audrey'));
    await click(opener, 'New Review');
    const form = dialog(opener, 'New Review');
    await fill(form, { Name: 'Year end' });
    await pick(form, 'Reviewer', 'Rita Lee (rita)');
    await pick(form, 'Folder', 'Money');
    await click(form, 'Open Review');
    await expectText(opener.getByRole('table'), /Year end\s+The folder Money\s+Open\s+rita/);
    const [review] = (await admin.list(REVIEWS)).reviews;

    const page = await openPage(`${server.url}/dashboard`, { ...as('rita'), allow: [/409/] });
    await expectCount(
      page.getByRole('navigation').getByRole('link', { name: 'Access Reviews' }),
      1,
    );
    const waiting = page.getByRole('region', { name: 'Access Reviews Waiting for You' });
    await waiting.getByRole('link', { name: /Year end/ }).click();
    await expectText(page, "An administrator must decide 2 items of the reviewer's own access");
    const row = (text: RegExp) => page.getByRole('row').filter({ hasText: text });
    await click(row(/Bob Lee/), 'Keep');
    await expectText(page, '1 of 5 items decided');
    await expectTableFits(page);
    await expectAccessible(page);
    await expectFitsPhone(page);

    await page.getByLabel('Show', { exact: true }).selectOption('No use recorded');
    await expectCount(row(/Bob Lee/), 0);
    await page.getByRole('checkbox', { name: 'Select all' }).check();
    await click(page, 'Revoke Selected');
    await fill(dialog(page, 'Revoke 2 Items'), { Reason: 'Moved to Sales' });
    await click(dialog(page, 'Revoke 2 Items'), 'Revoke');
    await expectText(page, '3 of 5 items decided');
    await decideRest(admin, review, 'keep');
    await click(page, 'Clear');
    await click(row(/Bob Lee/), 'Revoke');
    await expectText(dialog(page, 'Revoke 1 Item'), 'if they have it another way');
    await click(dialog(page, 'Revoke 1 Item'), 'Revoke');

    await click(page, 'Sign Review');
    const signing = dialog(page, 'Sign Review');
    await expectText(
      signing,
      /revokes 3 items at once[^]*Cyd Lee \(cyd\): Instant report Cash, Can view[^]*another way/,
    );
    await grant(admin, cyd, 'instant_report', cash.id, 'write');
    await click(signing, 'Sign');
    await expectText(
      row(/Cash/),
      /Can edit\s+Edit .* rewrite its SQL[^]*Before: Can view[^]*Was "Revoke" before/,
    );
    await click(row(/Cash/), 'Keep');
    await click(page, 'Sign Review');
    await expectText(signing, 'revokes 2 items at once');
    await click(signing, 'Sign');
    await expectText(page, /Kept\s+3\s+Revoked\s+2\s+Seal \d+/);

    const { seal } = await admin.ok('GET', `${REVIEWS}/${review.id}`);
    await expectText(page, seal.digest);
    const { name, bytes } = await downloadFrom(page.getByRole('button', { name: 'Excel' }));
    expect(name).toMatch(/^Year_end_.*\.xlsx$/);
    expect(await xlsxRows(bytes)).toContainEqual(['Digest', seal.digest]);
    expect((await bob.get(`/reports/instant/${cash.id}`)).status).toBe(404);

    await openReview(admin, bob, { name: 'Spring' });
    await admin.ok('PUT', `/admin/users/${bob.user.id}`, { isActive: false });
    await opener.reload();
    await expectText(opener.getByRole('table'), /Spring[^]*bob\s+Needs a new reviewer/);
    const overseer = await openPage(`${server.url}/dashboard`, {
      as: { username: 'admin', password: ADMIN_PASSWORD },
    });
    await overseer.getByRole('link', { name: /Spring.*Needs a new reviewer/ }).click();
    await expectText(overseer, 'nobody can sign this review');
    await click(overseer, 'Edit');
    await pick(dialog(overseer, 'Edit Review'), 'Reviewer', 'Rita Lee (rita)');
    await click(dialog(overseer, 'Edit Review'), 'Save');
    await expectCount(overseer.getByText('Needs a new reviewer'), 0);
    await click(overseer, 'Withdraw');
    await fill(dialog(overseer, 'Withdraw Review'), { Reason: 'Bob has left' });
    await click(dialog(overseer, 'Withdraw Review'), 'Withdraw');
    await expectText(overseer, /revoked nothing\.\s+Reason: Bob has left/);
  });
});
