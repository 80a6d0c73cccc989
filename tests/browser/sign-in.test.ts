import type { Page } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { newUser, signIn as signInByApi, USER_PASSWORD } from '../harness/client.ts';
import { type Server, startServer } from '../harness/server.ts';
import { describeWith } from '../stack/skip.ts';
import { startSmtp } from '../stack/smtp.ts';
import {
  click,
  dialog,
  expectAccessible,
  expectCount,
  expectFitsPhone,
  expectText,
  fill,
  holdNext,
  openPage,
  signIn,
} from './harness.ts';

const describeBrowser = await describeWith('chromium');

async function expectSubmitting(page: Page) {
  await page.locator('button[type=submit]:disabled').getByRole('progressbar').waitFor();
}

function storedKeys(page: Page) {
  return page.evaluate('Object.keys(localStorage).sort()');
}

describeBrowser('before signing in, on an installation with a mail server', () => {
  let server: Server;
  let smtp: Awaited<ReturnType<typeof startSmtp>>;
  beforeAll(async () => {
    smtp = await startSmtp();
    server = await startServer({ env: { SMTP_URL: smtp.url } });
  });
  afterAll(() => Promise.all([server?.stop(), smtp?.stop()]));

  test('signs in by keyboard, says why when it cannot, and signs out', async () => {
    const admin = await server.admin();
    const [{ user }, { user: gone }] = [await newUser(admin), await newUser(admin)];
    await admin.ok('PUT', `/admin/users/${gone.id}`, { isActive: false });

    const page = await openPage(`${server.url}/users`);
    await page.waitForURL('/login');
    await click(page, 'Sign In');
    await expectText(page, /Username is required[^]*Password is required/);
    await expectAccessible(page);
    await expectFitsPhone(page);
    await signIn(page, { username: user.username, password: 'not the one' });
    await expectText(page, 'Invalid username or password');
    await signIn(page, { username: gone.username, password: USER_PASSWORD });
    await expectText(page, 'User account is deactivated. Please contact administrator.');
    await expectCount(page.getByText('Demo accounts'), 0);

    await page.getByLabel('Username').fill(user.username);
    await page.keyboard.press('Tab');
    await page.keyboard.type(USER_PASSWORD);
    await page.keyboard.press('Enter');
    await page.waitForURL('/dashboard');
    for (const path of ['/', '/login', '/register', '/forgot-password']) {
      await page.goto(path);
      await page.waitForURL('/dashboard');
    }

    await click(page, 'Dark Theme');
    const stored = await page.evaluate<Record<string, string>>(
      '({ ...localStorage, ...sessionStorage })',
    );
    expect(Object.keys(stored).sort()).toEqual([
      'RaStore.theme',
      'RaStore.version',
      'token',
      'user',
    ]);
    await click(page, 'Logout');
    await page.waitForURL('/login');
    expect(await storedKeys(page)).toEqual(['RaStore.theme', 'RaStore.version']);
    await page.reload();
    await expectText(page, 'Forgot your password?');
    expect(await page.evaluate('getComputedStyle(document.documentElement).colorScheme')).toBe(
      'dark',
    );
    const verify = () =>
      server.anonymous.send('GET', '/auth/verify', undefined, {
        authorization: `Bearer ${stored.token}`,
      });
    await expect.poll(async () => (await verify()).status).toBe(401);
  });

  test('follows a link to a record after the sign-in', async () => {
    const { user } = await newUser(await server.admin(), { isAuditor: true });
    const link = `/audit/history/user/${user.id}`;
    const page = await openPage(server.url + link);
    await signIn(page, { username: user.username, password: USER_PASSWORD });
    await expectText(page.getByRole('banner'), 'Auditor');
    expect(page.url()).toBe(server.url + link);
  });

  test('registers, with each rule worded, and then awaits approval', async () => {
    const page = await openPage(`${server.url}/login`, {
      allow: [/auth\/register/],
      prepare: ({ clock }) => clock.install(),
    });
    await page.getByRole('link', { name: 'Register here' }).click();
    await click(page, 'Create Account');
    await expectCount(page.getByText('All fields are required'), 5);
    await fill(page, { 'First Name': 'Nora', 'Last Name': 'Newcomer', Username: 'ADMIN' });
    await fill(page, { Email: 'nora', Password: 'short', 'Confirm Password': 'other' });
    await click(page, 'Create Account');
    await expectText(page, 'Please enter a valid email address');
    await expectText(page, 'Password must be at least 6 characters long');
    await expectText(page, 'Passwords do not match');
    await expectAccessible(page);
    await expectFitsPhone(page);

    await fill(page, {
      Email: 'nora@example.com',
      Password: 'secret',
      'Confirm Password': 'secret',
    });
    await click(page, 'Create Account');
    await expectText(page, 'Username already exists');
    await fill(page, { Username: 'nora' });
    const registration = await holdNext(page, '**/auth/register');
    await click(page, 'Create Account');
    await expectSubmitting(page);
    await (await registration()).fulfill({ status: 500 });
    await expectText(page, 'Registration failed. Please try again.');
    await page.route('**/auth/register', (route) => route.abort(), { times: 1 });
    await click(page, 'Create Account');
    await expectText(page, 'An error occurred during registration');

    await page.clock.pauseAt(Date.now() + 60_000);
    await click(page, 'Create Account');
    await expectText(
      page,
      /Registration Successful!\s+Your account has been created\. Redirecting to login\.\.\./,
    );
    await page.clock.runFor(1999);
    expect(await page.evaluate('location.pathname')).toBe('/register');
    await page.clock.runFor(1);
    await page.waitForURL('/login');
    await page.clock.resume();
    await page.getByRole('heading', { name: 'Sign in' }).waitFor();
    await signIn(page, { username: 'nora', password: 'secret' });
    await expectText(page, 'Your account awaits approval by an administrator.');
  });

  test('resets a forgotten password through a mailed link that works once', async () => {
    const { user } = await newUser(await server.admin());
    const page = await openPage(`${server.url}/login`, { allow: [/forgot-password/] });
    await page.getByRole('link', { name: 'Forgot your password?' }).click();
    await click(page, 'Send Reset Link');
    await expectText(page, 'Please enter a valid email address');
    await fill(page, { Email: 'nobody@example.com' });
    const reset = await holdNext(page, '**/auth/forgot-password');
    await click(page, 'Send Reset Link');
    await expectSubmitting(page);
    await (await reset()).abort();
    await expectText(page, 'Failed to send reset email. Please try again.');
    await click(page, 'Send Reset Link');
    await expectText(page, /Check Your Email[^]*keep trying for 60 minutes[^]*Back to Login/);
    await expectAccessible(page);
    await click(page, 'Try Again');
    await fill(page, { Email: user.email });
    await click(page, 'Send Reset Link');

    await expect.poll(() => smtp.messagesTo(user.email)).toHaveLength(1);
    const [link] = /http\S+reset-password\S+/.exec(smtp.messagesTo(user.email)[0].text!)!;
    await page.goto(link);
    await fill(page, { 'New Password': 'brand-new', 'Confirm Password': 'brand-new' });
    await click(page, 'Set Password');
    await expectText(page, 'You can now sign in');
    await page.goto(link);
    await expectText(page, 'This link has expired or has already been used.');
    await expectCount(page.getByLabel('New Password'), 0);
    await expectAccessible(page);
    expect((await signInByApi(server.url, user.username, 'brand-new')).user.id).toBe(user.id);
  });

  test('changes a password, and is signed out once the server rejects the session', async () => {
    const admin = await server.admin();
    const { user } = await newUser(admin);
    const page = await openPage(server.url, {
      as: { username: user.username, password: USER_PASSWORD },
    });
    await click(page, 'Change Password');
    const form = dialog(page, 'Change Password');
    await fill(form, {
      'Current Password': 'wrong',
      'New Password': 'changed',
      'Confirm Password': 'changed',
    });
    await click(form, 'Change Password');
    await expectText(form, 'The current password is not correct');
    await fill(form, { 'Current Password': USER_PASSWORD });
    await click(form, 'Change Password');
    await expectText(page, 'Password changed successfully!');
    await signInByApi(server.url, user.username, 'changed');
    await page.reload();
    await expectText(page, 'Welcome back, Test!');

    // A late request of the dashboard would end the session before the next page could say so.
    await page.goto('about:blank');
    await admin.ok('PUT', `/admin/users/${user.id}`, { isActive: false });
    await page.goto(server.url);
    await expectText(page, 'Your session has ended.');
    expect(await storedKeys(page)).toEqual(['RaStore.version']);
  });

  test('shows a test mail and the health tile failing when the mail server stops', async () => {
    const as = { username: 'admin', password: server.env.ADMIN_PASSWORD! };
    const page = await openPage(`${server.url}/database`, { as });
    const tile = page.getByRole('group', { name: 'Email Service' });
    await expectText(tile, 'Healthy');
    await expectCount(page.getByRole('link', { name: 'Outbox' }), 0);
    await click(page, 'Send Test');
    await fill(page, { To: 'probe@example.com' });
    await click(page, 'Send');
    await expectText(page, 'The mail server accepted the test mail for probe@example.com.');
    expect(smtp.messagesTo('probe@example.com')).toHaveLength(1);

    await smtp.halt();
    await expect
      .poll(
        async () => {
          await click(page, 'Refresh');
          return tile.locator('[data-tone]').getAttribute('data-tone');
        },
        { interval: 500 },
      )
      .toBe('error');
    await click(page, 'Send Test');
    await click(page, 'Send');
    await expectText(page.getByRole('dialog'), 'The test mail was not sent:');
  });
});
