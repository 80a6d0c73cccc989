import { gzipSync } from 'node:zlib';
import type { Response } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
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
  holdNext,
  openPage,
  PHONE,
  signIn,
  USER,
} from './harness.ts';

const describeBrowser = await describeWith('chromium');
const FOR_EVERYONE = ['Dashboard', 'Auto Mail Reports', 'Instant Reports', 'Master Upload'];

describeBrowser('the frame and the dashboard', () => {
  let server: Server;
  beforeAll(async () => void (server = await startServer({ demo: true })));
  afterAll(() => server?.stop());

  test('loads under 400 KB of gzipped script up to the dashboard, whose figures are counted', async () => {
    const scripts: Response[] = [];
    const collect = (response: Response) =>
      response.url().endsWith('.js') && scripts.push(response);
    const page = await openPage(server.url, { prepare: (blank) => blank.on('response', collect) });
    await expectText(page, /Demo accounts[^]*admin \/ admin123[^]*user \/ user123/);
    await signIn(page, ADMIN);

    const admin = await server.admin();
    const card = (name: string) => page.getByRole('group', { name });
    await expectText(card('Auto Mail Reports'), /\b5\s+4 active/);
    await expectText(card('Instant Reports'), /\b4\s+4 active/);
    await expectText(card('Master Uploads'), /\b2\s+2 active/);
    await expectText(card('Active Users'), /\b3\s+\+\d this month/);
    const sizes = await Promise.all(
      scripts.map(async (each) => gzipSync(await each.body()).length),
    );
    expect(sizes.length).toBeGreaterThan(1);
    expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(400_000);

    await expectText(page, `Welcome back, ${admin.user.firstName}!`);
    await expectText(
      page.getByRole('banner'),
      new RegExp(`Almanac\\s+${admin.user.firstName} ${admin.user.lastName}\\s+Admin\\s+Logout`),
    );
    expect(await page.getByRole('navigation').getByRole('link').allInnerTexts()).toEqual([
      ...FOR_EVERYONE,
      'User Management',
      'Groups',
      'Access Control',
      'Database Admin',
      'Data Sources',
      'Delivery Setup',
      'Branding',
      'Outbox',
      'Audit',
      'Access Reviews',
    ]);
    await expectText(
      page.getByRole('region', { name: 'System Status' }),
      /Database\s+Healthy\s+Email Service[^]*outbox\s+Warning\s+Report Engine\s+Healthy/,
    );
    await expectText(page.getByRole('region', { name: 'Upcoming Runs' }), /Monthly Sales/i);
    await expectText(
      page.getByRole('region', { name: 'Quick Actions' }),
      /Generate Instant Report[^]*Upload Master Data[^]*Manage Users/,
    );
    await expectAccessible(page);
    await expectFitsPhone(page);
    await page.getByRole('link', { name: 'Create Auto Mail Report' }).click();
    await expectCount(page.getByRole('dialog'), 1);
  });

  test('shows the latest four activities and failed deliveries, and reloads every 30 seconds', async () => {
    const admin = await server.admin();
    const page = await openPage(server.url, { as: ADMIN, prepare: ({ clock }) => clock.install() });
    const activity = page.getByRole('region', { name: 'Recent Activity' });
    await expectText(activity, 'Live');

    const report = await admin.ok('POST', '/reports/auto-mail', {
      name: 'Broken Ledger',
      query: 'SELECT * FROM no_such_table',
      schedule: 'Quarterly',
      scheduleTime: '09:00',
      mailFrom: 'reports@example.com',
      mailTo: ['cfo@example.com'],
      mailSubject: 'Ledger',
      mailBody: 'Attached.',
    });
    await admin.ok('POST', `/reports/auto-mail/${report.id}/run`, {});
    const failed = { filter: { reportId: report.id, status: 'failed' } };
    await expect.poll(async () => (await admin.list('/reports/deliveries', failed)).total).toBe(1);

    await page.clock.fastForward(30_000);
    await expectText(activity, /Broken Ledger[^]*Error/);
    await expectCount(activity.getByRole('listitem'), 4);
    await admin.ok('POST', `/reports/auto-mail/${report.id}/pause`);
    await click(page, 'Refresh');
    await expectText(page.getByRole('group', { name: 'Auto Mail Reports' }), /\b6\s+4 active/);
    await page.getByRole('region', { name: 'Failed Deliveries' }).getByRole('link').first().click();
    await page.waitForURL('/auto-mail/deliveries/*');
  });

  test('gives a regular user a short menu, and Access Denied behind it', async () => {
    const page = await openPage(server.url, { as: USER });
    await expectText(page, 'Upload Master Data');
    expect(await page.getByRole('navigation').getByRole('link').allInnerTexts()).toEqual(
      FOR_EVERYONE,
    );
    await expectText(page, 'Welcome back, Uma!');
    await expectText(page.getByRole('group', { name: 'Auto Mail Reports' }), /\b1\s+1 active/);
    await expectCount(page.getByText('Manage Users'), 0);
    await expectCount(page.getByRole('banner').getByText('Admin', { exact: true }), 0);

    for (const [name, path] of Object.entries({
      'Create Auto Mail Report': '/auto-mail',
      'Generate Instant Report': '/instant-reports',
      'Upload Master Data': '/master-upload',
    })) {
      expect(await page.getByRole('link', { name }).getAttribute('href')).toBe(path);
    }

    for (const [path, what] of Object.entries({
      '/users': 'user management',
      '/access-control': 'user access control',
      '/database': 'database administration',
      '/data-sources': 'data sources',
      '/destinations': 'destinations',
      '/outbox': 'the outbox',
      '/audit': 'the audit trail',
    })) {
      await page.goto(path);
      await expectText(
        page.getByRole('main'),
        `Access Denied\n\nYou don't have permission to access ${what}.`,
      );
    }
    await expectAccessible(page);
    await page.goto('/no/such/page');
    await expectText(page, 'Page Not Found');
  });

  test('can still be used once a phone is turned upright', async () => {
    const page = await openPage(server.url, { as: USER });
    await page.getByRole('navigation').waitFor();
    await page.setViewportSize(PHONE);
    await expectCount(page.getByRole('navigation'), 0);
    await page.getByRole('link', { name: 'Upload Master Data' }).click();
    await page.waitForURL('/master-upload');
  });

  test('keeps the menu behind a button on a phone, and follows the system theme until toggled', async () => {
    const page = await openPage(server.url, { as: USER, viewport: PHONE, colorScheme: 'dark' });
    const scheme = () => page.evaluate('getComputedStyle(document.documentElement).colorScheme');
    await expectText(page, 'Welcome back');
    await expectCount(page.getByRole('navigation'), 0);
    expect(await scheme()).toBe('dark');
    for (const key of ['Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
    await page.getByRole('navigation').waitFor();
    await expectAccessible(page);
    await click(page, 'Dark Theme');
    await expect.poll(scheme).toBe('dark');
    await page.getByRole('link', { name: 'Instant Reports' }).press('Enter');
    await page.waitForURL('/instant-reports');
    await expectCount(page.getByRole('navigation'), 0);
  });

  test('shows a spinner for the session, a bare status, and an error page for a broken screen', async () => {
    const page = await openPage(server.url, { as: ADMIN, allow: [/status of 500/, /TypeError/] });
    await expectText(page, 'Quick Actions');
    const verification = await holdNext(page, '**/auth/verify');
    await page.route('**/api/dashboard', (route) => route.fulfill({ status: 500 }));
    await page.goto('/dashboard');
    await page.getByRole('progressbar', { name: 'Loading' }).waitFor();
    await expectCount(page.getByRole('banner'), 0);
    const held = await verification();
    expect(held.request().headers()).toMatchObject({
      'content-type': 'application/json',
      authorization: `Bearer ${await page.evaluate('localStorage.token')}`,
    });
    await held.continue();
    await expectText(page, 'HTTP error! status: 500');

    await page.route('**/api/dashboard', (route) => route.fulfill({ json: {} }));
    await click(page, 'Retry');
    await expectText(page, 'Unexpected Application Error!');
    await expectAccessible(page);
    await page.unrouteAll();
    await click(page, 'Reload');
    await expectText(page, 'Quick Actions');
  });

  test('rides out an outage: a banner, still signed in, input kept, and one key for the retry', async () => {
    const page = await openPage(`${server.url}/users?create=1`, {
      as: ADMIN,
      allow: [/net::ERR_|status of 503/],
    });
    const keys: string[] = [];
    page.on('request', (sent) => {
      if (sent.method() === 'POST') keys.push(sent.headers()['idempotency-key']);
    });
    const form = dialog(page, 'Create New User');
    await fill(form, {
      'First Name': 'Otto',
      'Last Name': 'Offline',
      Username: 'otto',
      Email: 'otto@example.com',
      Password: 'secret',
    });
    await server.halt();
    await click(form, 'Create User');
    await expectText(page, 'The server is unreachable. Retrying.');
    await click(dialog(page, 'Error'), 'OK');

    await server.resume();
    await expectCount(page.getByText('Retrying.'), 0);
    await form.getByRole('button', { name: 'Create User' }).dblclick();
    await expectText(page.locator('table'), 'Otto Offline');
    expect(keys.length).toBeGreaterThan(1);
    expect([...new Set(keys)]).toEqual([expect.stringMatching(/^[0-9a-f]{32}$/)]);

    // The page loads, but its calls get no answer: the stored user stands in.
    await page.route('**/api/**', (route) => route.abort());
    await page.goto('/dashboard');
    await expectText(page, /Welcome back[^]*The server is unreachable\. Retrying\./);
    await expectCount(page.getByRole('group', { name: 'Active Users' }), 0);
    await page.unrouteAll();
    await expectText(page.getByRole('group', { name: 'Active Users' }), /\b4\b/);
  });
});
