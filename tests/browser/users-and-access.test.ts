import type { Locator, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type Client, newUser, USER_PASSWORD, userFields } from '../harness/client.ts';
import { type Server, startServer } from '../harness/server.ts';
import { describeWith } from '../stack/skip.ts';
import {
  ADMIN,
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
import { expectTableFits, headings, sortBy } from './tables.ts';

const describeBrowser = await describeWith('chromium');

const rows = (page: Page) => page.locator('tbody tr');
const row = (page: Page, text: string) => rows(page).filter({ hasText: text });

async function acknowledge(page: Page, title: 'Error' | 'Success', message: string) {
  await expectText(dialog(page, title), message);
  await click(dialog(page, title), 'OK');
  await dialog(page, title).waitFor({ state: 'detached' });
}

/** Picks by keyboard alone. */
async function pick(input: Locator, text: string) {
  await input.focus();
  await input.fill(text);
  // Enter at once must neither take a match of the earlier text nor send the form.
  await input.press('Enter');
  await expect
    .poll(() => input.page().getByRole('listbox').getByRole('option').allInnerTexts())
    .toEqual([expect.stringContaining(text)]);
  await input.press('ArrowDown');
  await input.press('Enter');
}

describeBrowser('User Management and Access Control', () => {
  let server: Server;
  let admin: Client;
  beforeAll(async () => {
    server = await startServer({ demo: true });
    admin = await server.admin();
  });
  afterAll(() => server?.stop());

  test('counts, lists, searches and filters users', async () => {
    const newest = await admin.ok(
      'POST',
      '/admin/users',
      userFields({ username: 'newest', email: 'other@example.com', isActive: false }),
    );
    const page = await openPage(`${server.url}/users`, { as: ADMIN });
    await expectCount(rows(page), 4);
    for (const [name, count] of [
      ['Total Users', '4'],
      ['Active Users', '3'],
      ['Administrators', '1'],
    ]) {
      await expectText(page.getByRole('group', { name }), count);
    }
    expect(await headings(page)).toEqual([
      'User',
      'User ID',
      'Password',
      'Role',
      'Status',
      'Last Login',
      'Actions',
    ]);
    await expectText(row(page, newest.id), /Set \w+ \d+, \d{4}[^]*Inactive\s+Never/);
    await expectCount(row(page, 'USR0001').getByRole('button', { name: 'Delete' }), 0);
    await expectAccessible(page);
    await expectFitsPhone(page);

    await sortBy(page, 'User ID');
    await expectText(rows(page).first(), newest.id);
    expect(await page.getByLabel('Filter by role').locator('option').allInnerTexts()).toEqual([
      'All Roles',
      'Admin',
      'User',
    ]);
    await page.getByLabel('Filter by role').selectOption('User');
    await expectCount(rows(page), 3);
    for (const [text, id] of [
      ['uma example', 'USR0002'],
      [newest.id.toLowerCase(), newest.id],
      ['auditor@example', 'USR0003'],
      ['newest', newest.id],
    ]) {
      await fill(page, { 'Search users': text });
      await expect.poll(() => rows(page).allInnerTexts()).toEqual([expect.stringContaining(id)]);
    }
    await page.getByLabel('Filter by role').selectOption('Admin');
    await expectText(page, 'No users found');

    // The address holds the filters and the order, and the browser remembers the columns.
    await click(page, 'Clear');
    await expectCount(rows(page), 4);
    await page.getByLabel('Filter by status').selectOption('Active');
    await expectCount(rows(page), 3);
    await fill(page, { 'Search users': 'example.com u' });
    await expect.poll(() => page.url()).toContain('example.com');
    await click(page, 'Columns');
    await page.getByLabel('Password', { exact: true }).uncheck();
    await page.reload();
    await expectText(rows(page).first(), 'USR0003');
    expect(await page.getByLabel('Search users').inputValue()).toBe('example.com u');
    expect(await page.getByLabel('Filter by status').inputValue()).toBe('Active');
    expect(await headings(page)).not.toContain('Password');
    await page.getByRole('link', { name: 'User Management' }).click();
    await expectCount(rows(page), 4);
    expect(await page.getByLabel('Search users').inputValue()).toBe('');

    // A search that is still waiting for a pause in the typing does not bring its page back.
    await page.evaluate(`document.querySelector('[type=search]').addEventListener('input', () =>
      setTimeout(() => document.querySelector('a[href="/access-control"]').click()))`);
    await fill(page, { 'Search users': 'uma' });
    await page.getByRole('table', { name: 'Grants' }).waitFor();
    expect(page.url()).toBe(`${server.url}/access-control`);
  });

  test('creates and edits a user, with each problem in a dialog titled Error', async () => {
    const page = await openPage(`${server.url}/users`, { as: ADMIN });
    await click(page, 'Create User');
    const form = dialog(page, 'Create New User');
    expect(await form.getByLabel('Email').getAttribute('type')).toBe('email');
    await expectAccessible(page);
    await expectFitsPhone(page);
    const valid = {
      'First Name': 'Cleo',
      'Last Name': 'Clerk',
      Username: 'cleo',
      Email: 'cleo@example.com',
      Password: 'secret',
    };
    for (const [wrong, message] of [
      [{ 'Last Name': '' }, 'All fields are required'],
      [{ Password: 'short' }, 'Password must be at least 6 characters long'],
      [{ Username: 'Admin' }, 'Username already exists'],
      [{ Email: admin.user.email }, 'Email already exists'],
    ] as const) {
      await fill(form, { ...valid, ...wrong });
      await click(form, 'Create User');
      await acknowledge(page, 'Error', message);
    }
    await fill(form, valid);
    await page.keyboard.press('Enter');
    await expectText(dialog(page, 'Success'), 'User created successfully!');
    const focused = page.locator(':focus');
    await expectText(focused, /^OK$/);
    await page.keyboard.press('Enter');
    await expectText(focused, /^Create User$/);

    await click(row(page, 'cleo@example.com'), 'Edit');
    const edit = dialog(page, 'Edit User');
    const edited = { 'First Name': 'Clea', Email: valid.Email, Password: '' };
    for (const [wrong, message] of [
      [{ 'First Name': '' }, 'All fields except password are required'],
      [{ Password: 'short' }, 'Password must be at least 6 characters long'],
      [{ Email: admin.user.email }, 'Email already exists'],
    ] as const) {
      await fill(edit, { ...edited, ...wrong });
      await click(edit, 'Update User');
      await acknowledge(page, 'Error', message);
    }
    await fill(edit, edited);
    await edit.getByLabel('Auditor').check();

    const [{ id }] = (await admin.list('/admin/users', { filter: { q: 'cleo' } })).users;
    await admin.ok('PUT', `/admin/users/${id}`, { lastName: 'Counsel' });
    await click(edit, 'Update User');
    await acknowledge(page, 'Error', 'Someone else changed this while you were editing.');
    await click(edit, 'Update User');
    await acknowledge(page, 'Success', 'User updated successfully!');
    const { user } = await server.anonymous.signIn('cleo', 'secret');
    expect(user).toMatchObject({ firstName: 'Clea', lastName: 'Counsel', isAuditor: true });
  });

  test('saves a field that is typed back after a conflict, and leaves a stale link', async () => {
    const { id, email, lastName } = await admin.ok('POST', '/admin/users', userFields());
    const page = await openPage(`${server.url}/users?sort=bogus`, { as: ADMIN, allow: [/40[09]/] });
    await page.getByRole('link', { name: 'Show the whole list' }).click();
    await row(page, email).getByRole('button', { name: /^Edit/ }).click();
    const edit = dialog(page, 'Edit User');
    await fill(edit, { 'Last Name': 'Mine' });
    await admin.ok('PUT', `/admin/users/${id}`, { lastName: 'Theirs' });
    await click(edit, 'Update User');
    await acknowledge(page, 'Error', 'Someone else changed this');
    await fill(edit, { 'Last Name': lastName });
    await click(edit, 'Update User');
    await acknowledge(page, 'Success', 'User updated successfully!');
    expect((await admin.ok('GET', `/admin/users/${id}`)).lastName).toBe(lastName);
  });

  test('shows who is locked out, and unlocks them', async () => {
    const { id, username, email } = await admin.ok('POST', '/admin/users', userFields());
    const login = (password) => server.anonymous.post('/auth/login', { username, password });
    await Promise.all(Array(10).fill('a-guess').map(login));
    const page = await openPage(`${server.url}/users`, { as: ADMIN });
    await expectText(row(page, email), 'Locked out');
    await expectCount(row(page, email).getByTitle(/^Until /), 1);
    await expectAccessible(page);
    await expectFitsPhone(page);
    await page.getByLabel('Filter by status').selectOption('Locked out');
    await expectCount(rows(page), 1);

    await click(row(page, email), 'Unlock');
    await fill(dialog(page, 'Unlock User'), { Reason: 'Phoned' });
    await click(dialog(page, 'Unlock User'), 'Unlock');
    await acknowledge(page, 'Success', 'User unlocked successfully!');
    await expectText(page, 'No users found');
    expect((await login(USER_PASSWORD)).status).toBe(200);
    await page.goto(`/audit/history/user/${id}`);
    await expectText(page, new RegExp(`admin unlocked the account ${username}[^]*Phoned`));
  });

  test('deactivates, activates and deletes, and offers to stop the scheduled mail', async () => {
    const leaver = await newUser(admin);
    const { email } = leaver.user;
    const [report] = (await admin.list('/reports/auto-mail')).reports;
    await admin.ok('PUT', `/reports/auto-mail/${report.id}`, { mailTo: [...report.mailTo, email] });
    const page = await openPage(`${server.url}/users`, { as: ADMIN });

    await click(row(page, 'USR0001'), 'Deactivate');
    await click(dialog(page, 'Deactivate User'), 'Deactivate');
    await acknowledge(page, 'Error', 'The last active administrator cannot be');
    await page.locator('.MuiDialog-root:focus-within').waitFor();
    await page.keyboard.press('Escape');
    await expectCount(page.getByRole('dialog'), 0);

    await click(row(page, email), 'Reset');
    await click(page, 'Send Reset Link');
    await acknowledge(page, 'Success', `the link for ${email} is in the outbox`);

    await click(row(page, email), 'Deactivate');
    await expectText(page, 'Are you sure you want to deactivate this user?');
    await fill(page, { Reason: 'Left the company' });
    await click(dialog(page, 'Deactivate User'), 'Deactivate');
    await expectText(dialog(page, 'Success'), report.name);
    await expectAccessible(page);
    await click(page, 'Remove from Schedules');
    await expectText(page, `${email} was taken off 1 schedule.`);
    await acknowledge(page, 'Success', 'User deactivated successfully!');
    expect((await leaver.get('/auth/verify')).status).toBe(401);
    expect((await admin.ok('GET', `/reports/auto-mail/${report.id}`)).mailTo).toEqual(
      report.mailTo,
    );
    const { events } = await admin.list('/audit/events', {
      filter: { userId: leaver.user.id, type: 'UserDeactivated' },
    });
    expect(events).toMatchObject([{ reason: 'Left the company' }]);

    await click(row(page, email), 'Activate');
    await expectText(page, 'Are you sure you want to activate this user?');
    await click(dialog(page, 'Activate User'), 'Activate');
    await acknowledge(page, 'Success', 'User activated successfully!');
    await click(row(page, email), 'Delete');
    await click(dialog(page, 'Delete User'), 'Delete');
    await acknowledge(page, 'Success', 'User deleted successfully!');
    await expectCount(row(page, email), 0);
  });

  test('grants, filters and revokes access', async () => {
    const grantee = await newUser(admin, { firstName: 'Gina', lastName: 'Grantee' });
    const [report] = (await admin.list('/reports/instant')).reports;
    const [scheduled] = (await admin.list('/reports/auto-mail')).reports;
    const page = await openPage(`${server.url}/access-control`, {
      as: ADMIN,
      timezoneId: 'Europe/Berlin',
    });
    await expectCount(rows(page), 3);
    await expectText(
      page,
      /Total Users\s+\d+\s+Active Permissions\s+3\s+Auto Mail Reports\s+\d\s+Instant Reports\s+\d/,
    );
    expect(await headings(page)).toEqual([
      'User',
      'Resource',
      'Access Level',
      'Granted By',
      'Granted At',
      'Actions',
    ]);
    await expectAccessible(page);
    await expectFitsPhone(page);

    await click(page, 'Grant Access');
    const form = dialog(page, 'Grant Access');
    const input = (name: string) => form.getByRole('combobox', { name, exact: true });
    await expectText(form, 'Execute includes write');
    await expectAccessible(page);
    await expectFitsPhone(page);
    await click(form, 'Grant Access');
    await expectText(form, /Please select a user[^]*Please select a resource/);
    await input('User').fill(admin.user.email);
    await expectText(page, 'No matches');
    await pick(input('User'), 'Gina');
    await pick(input('Resource'), scheduled.name.slice(0, -1));
    await choose(form, 'Resource Type', 'Instant Report');
    expect(await input('Resource').inputValue()).toBe('');
    await pick(input('Resource'), report.name.slice(0, -1));
    await choose(form, 'Access Level', 'Execute');
    await fill(form, { Expires: '2020-01-01T12:00', Reason: 'Year-end close' });
    await click(form, 'Grant Access');
    await expectText(form, 'The expiry must be in the future');
    await fill(form, { Expires: '2099-01-01T12:00' });
    await click(form, 'Grant Access');
    await form.waitFor({ state: 'detached' });
    await expectText(
      row(page, 'Gina Grantee'),
      /Execute\s+Run only\s+Until Jan 1, 2099, 12:00\s+admin\s+Year-end close/,
    );
    const { grants } = await admin.list('/admin/access', { filter: { userId: grantee.user.id } });
    expect(grants).toMatchObject([
      { resourceId: report.id, runOnly: true, expiresAt: '2099-01-01T11:00:00.000Z' },
    ]);

    await pick(page.getByLabel('Filter by user', { exact: true }), 'Gina');
    await expectCount(rows(page), 1);
    await page.getByLabel('Filter by access level').selectOption('Read');
    await expectText(page, 'No grants match');
    await click(page, 'Clear');
    await expectCount(rows(page), 4);
    await fill(page, { 'Search grants': 'grantee' });
    await expectCount(rows(page), 1);
    await page.getByLabel('Filter by resource type').selectOption('Master Upload');
    await expectText(page, 'No grants match');
    await click(page, 'Clear');

    await click(row(page, 'Gina Grantee'), 'Revoke Access');
    await expectText(page, 'Are you sure you want to revoke this access?');
    await click(page, 'Revoke');
    await expectText(page, 'Access revoked successfully!');
    await expectCount(rows(page), 3);
    expect((await grantee.get(`/reports/instant/${report.id}`)).status).toBe(404);
  });

  test('acts on several users or grants at once, and tells what became of each', async () => {
    const [report] = (await admin.list('/reports/instant')).reports;
    const people = [];
    for (const firstName of ['Ann', 'Bob', 'Cy']) {
      const email = `${firstName.repeat(20)}@${'subsidiary'.repeat(6)}.example.com`;
      const fields = userFields({ firstName, lastName: 'Bulk', email });
      const user = await admin.ok('POST', '/admin/users', fields);
      const grant = await admin.ok('POST', '/admin/access', {
        userId: user.id,
        resourceType: 'instant_report',
        resourceId: report.id,
        accessLevel: 'read',
        reason: 'because'.repeat(20),
      });
      people.push({ id: user.id, grantId: grant.id });
    }
    const [ann, bob, cy] = people;
    const filter = `?filter=${encodeURIComponent('{"q":"bulk"}')}`;
    const page = await openPage(`${server.url}/users${filter}`, {
      as: ADMIN,
      allow: [/ERR_FAILED/],
    });
    await expectCount(rows(page), 3);
    await expectTableFits(page);

    await row(page, 'Ann Bulk').getByRole('checkbox', { name: 'Select this row' }).check();
    await row(page, 'Bob Bulk').getByRole('checkbox').check();
    await click(page, 'Deactivate Selected');
    const users = dialog(page, 'Deactivate Users');
    await expectText(users, /deactivate 2 users\?[^]*Ann Bulk[^]*Bob Bulk/);
    await admin.ok('PUT', `/admin/users/${bob.id}`, { firstName: 'Rob' });
    await fill(users, { Reason: 'Reorganised' });
    await click(users, 'Deactivate');
    await expectText(
      users,
      /Deactivated 1 of 2\.\s+Ann Bulk.*\s+Deactivated\s+Bob Bulk.*\s+.*changed.*\s+Refused/,
    );
    await expectAccessible(page);
    await click(users, 'OK');
    const { users: after } = await admin.list('/admin/users', { filter: { q: 'bulk' } });
    expect(after.map(({ isActive }) => isActive)).toEqual([false, true, true]);
    const { events } = await admin.list('/audit/events', {
      filter: { userId: ann.id, type: 'UserDeactivated' },
    });
    expect(events).toMatchObject([{ reason: 'Reorganised' }]);

    await page.goto(`/access-control${filter}&sort=userId&order=ASC`);
    await expectCount(rows(page), 3);
    await expectTableFits(page);
    await expectText(row(page, 'Ann Bulk'), 'Inactive');
    expect(await row(page, 'Rob Bulk').innerText()).not.toContain('Inactive');
    await page.route(`**/api/admin/access/${bob.grantId}*`, (route) => route.abort(), { times: 1 });
    await page.getByRole('checkbox', { name: 'Select all' }).check();
    await click(page, 'Revoke Selected');
    const grants = dialog(page, 'Revoke Access');
    await click(grants, 'Revoke');
    await expectText(
      grants,
      /Revoked 1 of 3\.[^]*Revoked\s+Rob[^]*may or may not[^]*Unknown\s+Cy.*\s+Not tried/,
    );
    await click(grants, 'OK');
    await expectCount(rows(page), 2);
    await click(page, 'Revoke Selected');
    await click(grants, 'Revoke');
    await expectText(grants, 'Revoked 2 of 2.');
    await expectText(page, 'No grants match');
    expect((await admin.get(`/admin/access/${cy.grantId}`)).status).toBe(404);
  });

  test('pages a long list, and steps back when the last page empties', async () => {
    const { total } = await admin.list('/admin/users');
    for (let count = total; count < 26; count++)
      await admin.ok('POST', '/admin/users', userFields());
    const page = await openPage(`${server.url}/users`, { as: ADMIN });
    await expectText(page, '1–25 of 26');
    await click(page, 'Next page');
    await expectCount(rows(page), 1);
    await click(rows(page), 'Delete');
    await click(dialog(page, 'Delete User'), 'Delete');
    await expectCount(rows(page), 25);
  });
});
