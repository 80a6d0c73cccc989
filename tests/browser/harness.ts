import { readFile } from 'node:fs/promises';
import {
  type Browser,
  type BrowserContextOptions,
  chromium,
  type Locator,
  type Page,
  type Route,
} from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { afterThisFile } from '../harness/clean-up.ts';
import { requireProgram } from '../stack/programs.ts';
import { watchForProblems } from './problems.ts';

export { expectAccessible, expectFitsPhone, PHONE } from './accessibility.ts';

export const ADMIN = { username: 'admin', password: 'admin123' };
export const USER = { username: 'user', password: 'user123' };

const DESKTOP = { width: 1360, height: 860 };
const WAIT_MS = 45_000;
const FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

interface Credentials {
  username: string;
  password: string;
}

interface PageOptions extends BrowserContextOptions {
  /** Starts with this account's session in the browser's storage. */
  as?: Credentials;
  /** Console errors that the test provokes. */
  allow?: RegExp[];
  /** Runs before the page loads. */
  prepare?: (page: Page) => unknown;
}

let browser: Promise<Browser> | undefined;

async function launch(): Promise<Browser> {
  const executablePath = await requireProgram('chromium');
  const launched = await chromium.launch({ executablePath, args: FLAGS });
  afterThisFile(() => {
    browser = undefined;
    return launched.close();
  });
  return launched;
}

async function storedSession(origin: string, credentials: Credentials) {
  const response = await fetch(`${origin}/api/auth/login`, {
    method: 'POST',
    headers: { 'Content-Type': 'application/json' },
    body: JSON.stringify(credentials),
  });
  if (!response.ok) throw new Error(`Signing in failed: ${await response.text()}`);
  const { user, token } = (await response.json()) as { user: unknown; token: string };
  const localStorage = [
    { name: 'user', value: JSON.stringify(user) },
    { name: 'token', value: token },
  ];
  return { cookies: [], origins: [{ origin, localStorage }] };
}

/**
 * Opens `url` in a fresh profile, which closes with the test. The test fails if the page logs an
 * error, breaks the content security policy or calls another origin.
 */
export async function openPage(url: string, options: PageOptions = {}): Promise<Page> {
  const { as, allow = [], prepare, ...settings } = options;
  const { origin } = new URL(url);
  browser ??= launch();
  const context = await (
    await browser
  ).newContext({
    baseURL: origin,
    viewport: DESKTOP,
    locale: 'en-US',
    timezoneId: 'UTC',
    reducedMotion: 'reduce',
    storageState: as && (await storedSession(origin, as)),
    ...settings,
  });
  context.setDefaultTimeout(WAIT_MS);
  const page = await context.newPage();
  const problems = await watchForProblems(page, origin);
  onTestFinished(async () => {
    await context.close();
    expect(problems.filter((problem) => !allow.some((each) => each.test(problem)))).toEqual([]);
  });
  await prepare?.(page);
  await page.goto(url);
  return page;
}

/** Fills in and sends the sign-in form. */
export async function signIn(page: Page, { username, password }: Credentials): Promise<void> {
  await fill(page, { Username: username, Password: password });
  await click(page, 'Sign In');
}

/** Types into inputs, by their exact labels. */
export async function fill(scope: Page | Locator, values: Record<string, string>): Promise<void> {
  for (const [label, value] of Object.entries(values)) {
    await scope.getByLabel(label, { exact: true }).fill(value);
  }
}

/** Clicks the button of exactly this name. */
export async function click(scope: Page | Locator, name: string): Promise<void> {
  await scope.getByRole('button', { name, exact: true }).click();
}

export function dialog(page: Page, name: string): Locator {
  return page.getByRole('dialog', { name, exact: true });
}

/** Waits until the element, or the page, shows `text`. */
export async function expectText(scope: Page | Locator, text: string | RegExp): Promise<void> {
  const element = 'goto' in scope ? scope.locator('body') : scope;
  await expect.poll(() => element.innerText()).toMatch(text);
}

export async function expectCount(elements: Locator, count: number): Promise<void> {
  await expect.poll(() => elements.count()).toBe(count);
}

/** Holds back the next request that matches. Gives its route, once the page has sent it. */
export async function holdNext(page: Page, url: string): Promise<() => Promise<Route>> {
  let hold: (route: Route) => void;
  const held = new Promise<Route>((resolve) => (hold = resolve));
  await page.route(url, (route) => hold(route), { times: 1 });
  return () => held;
}

/** Clicks `trigger`, and gives the file that the browser saves. */
export async function downloadFrom(trigger: Locator): Promise<{ name: string; bytes: Buffer }> {
  const [download] = await Promise.all([trigger.page().waitForEvent('download'), trigger.click()]);
  return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
}
