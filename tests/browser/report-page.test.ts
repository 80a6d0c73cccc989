import type { Locator, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { reportAddress } from '../../ui/reports/page/address.ts';
import { type Client, grant, newUser } from '../harness/client.ts';
import { newAutoMail } from '../harness/mail.ts';
import { newReport, runToEnd } from '../harness/reports.ts';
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
  holdNext,
  openPage,
} from './harness.ts';
import {
  AS_ADMIN,
  asUser,
  card,
  region,
  SALES_QUERY,
  startServerWithSales,
} from './report-screens.ts';
import { sortBy } from './tables.ts';

const describe = await describeWith('chromium');

const COUNTING = 'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n';
const BY_CUSTOMER = `SELECT customer FROM sales
  WHERE region = :region AND (:ids IS NULL OR rowid IN (:ids)) ORDER BY 1`;
const PARAMETERS = [
  {
    name: 'region',
    label: 'Region',
    type: 'choice',
    choicesQuery: 'SELECT DISTINCT region FROM sales ORDER BY 1',
  },
  {
    name: 'ids',
    label: 'Customers',
    type: 'choice',
    choicesQuery: 'SELECT rowid, customer FROM sales WHERE region = :region ORDER BY 2',
    multiple: true,
    optional: true,
  },
];

async function pick(scope: Locator, label: string, typed: string, choice = typed): Promise<void> {
  const input = scope.getByRole('combobox', { name: label });
  await input.fill(typed);
  await scope.page().getByRole('option', { name: choice, exact: true }).click();
  await input.blur();
}

async function expectRows(page: Page, rows: string[]): Promise<void> {
  const shown = region(page, 'Result').locator('tbody tr');
  await expect.poll(() => shown.allInnerTexts()).toEqual(rows);
}

describe("A report's page", () => {
  let server: Server;
  let admin: Client;
  beforeAll(async () => {
    server = await startServerWithSales();
    admin = await server.admin();
  });
  afterAll(() => server.stop());

  const runsOf = async (reportId: string) =>
    (await admin.list('/reports/executions', { filter: { reportId } })).executions;

  test('asks for choices, runs in place, and comes back without another query', async () => {
    const { id } = await newReport(admin, BY_CUSTOMER, {
      name: 'Customers',
      description: 'Who bought from us, by region.',
      parameters: PARAMETERS,
    });
    const user = await newUser(admin);
    await grant(admin, user, 'instant_report', id, 'execute', { runOnly: true });
    const page = await openPage(server.url + reportAddress(id), asUser(user));
    const controls = region(page, 'Controls');
    await expectText(page, 'Choose Region, then press Run');
    await expectText(controls, 'Choose Region first.');
    await expectCount(page.getByLabel('Start Date'), 0);
    await expectCount(page.getByRole('button', { name: 'Edit' }), 0);

    await pick(controls, 'Region', 'North');
    await pick(controls, 'Customers', 'Acme');
    await pick(controls, 'Customers', 'Elm');
    await controls.getByRole('combobox', { name: 'Customers' }).press('Enter');
    await expectRows(page, ['Acme', 'Elm']);
    await expectText(region(page, 'Result'), 'Region: North · Customers: Acme, Elm');
    const link = page.url();
    expect(new URL(link).search).toBe('?p.region=North&p.ids=1&p.ids=5');
    await expectAccessible(page);
    await expectFitsPhone(page);

    await pick(controls, 'Region', 'South');
    await expectText(controls, /Removed: Acme, Elm are not among the choices.*now reads "All"/);
    await expectText(page, 'This result is not for the values above.');
    await expectAccessible(page);
    await click(page, 'Copy Link');
    await expectText(page, 'Link copied. It lacks your changes to the controls.');
    await click(page, 'Run');
    await expectRows(page, ['Cedar']);
    await expectText(region(page, 'Result'), 'Region: South · Customers: All');
    expect(await controls.innerText()).not.toContain('Removed');

    await page.goBack();
    await expectRows(page, ['Acme', 'Elm']);
    await page.reload();
    await expectRows(page, ['Acme', 'Elm']);
    await expectText(controls, /Acme\s+Elm/);
    await expectText(region(page, 'Result'), /Ran \w+ \d+, \d{4}/);
    expect(await page.locator('body').innerText()).not.toContain('not for the values above');
    expect(await runsOf(id)).toHaveLength(2);

    // Plain HTTP has no `navigator.clipboard`.
    await page.evaluate(`Object.defineProperty(navigator, 'clipboard', { value: undefined })`);
    await click(page, 'Copy Link');
    await expectText(page, 'Link copied. It runs the report afresh');
    await controls.getByRole('combobox', { name: 'Customers' }).press('Control+V');
    expect(await controls.getByRole('combobox', { name: 'Customers' }).inputValue()).toBe(link);
    await page.keyboard.press('Escape');

    // The text that is left behind gets an error, which must not move the link from under a click.
    await page.getByRole('link', { name: 'Details' }).click({ delay: 1000 });
    await expectText(page.locator('dl'), /Customers\s+Acme, Elm/);
    await page.getByRole('link', { name: 'Open with These Values' }).click();
    await expectRows(page, ['Acme', 'Elm']);
    expect([page.url(), (await runsOf(id)).length]).toEqual([link, 3]);

    await page.goto(reportAddress(id, { parameters: { region: 'South', ids: ['1'] } }));
    await expectText(controls, 'Customers has the value "1", which is not among its choices');
    await page.goto(`${reportAddress(id)}?p.region=South&p.colour=red`);
    await expectText(page, 'This report has no parameter "colour".');
    expect(await runsOf(id)).toHaveLength(3);
  });

  test('takes a choice that was only typed, or says why not, and waits for slow choices', async () => {
    const choicesQuery = `SELECT rowid, iif(rowid < 3, 'Lee, Ann', customer) FROM sales
      WHERE region = :region`;
    const sizes = { type: 'choice', choices: ['Small', 'Smaller'], multiple: true, optional: true };
    const { id } = await newReport(
      admin,
      `SELECT * FROM (${BY_CUSTOMER}) WHERE :sizes IS NULL OR 'Small' IN (:sizes)`,
      {
        parameters: [
          PARAMETERS[0],
          { ...PARAMETERS[1], choicesQuery },
          { name: 'sizes', label: 'Sizes', ...sizes },
        ],
      },
    );
    const page = await openPage(server.url + reportAddress(id), AS_ADMIN);
    const controls = region(page, 'Controls');
    const input = (name: string) => controls.getByRole('combobox', { name });
    await input('Region').fill('nor');
    await page.keyboard.press('Enter');
    await expect.poll(() => input('Region').inputValue()).toBe('North');

    await input('Customers').fill('lee');
    await input('Sizes').fill('huge');
    await click(page, 'Run');
    await expectText(controls, /Several choices match "lee"[^]*No choice matches "huge"/);
    expect(await input('Customers').inputValue()).toBe('lee');
    await pick(controls, 'Customers', 'lee,', 'Lee, Ann (2)');
    await expectText(controls, 'Lee, Ann (2)');
    await input('Sizes').fill('small');
    await input('Customers').fill('elm');
    await click(page, 'Run');
    await expectRows(page, ['Birch', 'Elm']);
    await expectText(region(page, 'Result'), 'Sizes: Small');

    const held = await holdNext(page, '**/choices/ids*');
    await input('Region').fill('South');
    await click(page, 'Run');
    await (await held()).continue();
    await expectText(controls, /Removed: "Lee, Ann \(2\)", Elm are not.*"All". Nothing was run/);
    expect(await controls.innerText()).not.toContain('has the value');
    expect(await runsOf(id)).toHaveLength(1);
    await click(page, 'Run');
    await expectRows(page, ['Cedar']);
  });

  test('keeps a period relative, and the sort, and takes 1,000 values', async () => {
    const choicesQuery = `${COUNTING} WHERE i < 1200) SELECT 'customer number ' || i FROM n`;
    const query = `SELECT :start_date AS day WHERE :names IS NULL OR 'customer number 1000' IN (:names)`;
    const { id } = await newReport(admin, query, {
      name: 'Days',
      parameters: [{ ...PARAMETERS[1], name: 'names', choicesQuery }],
    });
    const page = await openPage(`${server.url}/instant-reports`, AS_ADMIN);
    await click(card(page, 'Days'), 'Run Report');
    const form = dialog(page, 'Run Report');
    await click(form, 'Last quarter');
    await form.getByRole('combobox', { name: 'Customers' }).click();
    await expectText(page, 'The first 100 of 1,200. Type to find others.');
    await pick(form, 'Customers', 'customer number 1000');
    await click(form, 'Run Report');
    await expectText(page, 'Report generated successfully! Download options are ready.');
    expect(new URL(page.url()).search).toBe(
      '?period=previous_quarter&p.names=customer+number+1000',
    );

    const names = Array.from({ length: 1000 }, (_, at) => `customer number ${at + 1}`);
    await page.goto(reportAddress(id, { parameters: { names } }, 'sort=["day","DESC"]'));
    await expectText(region(page, 'Result'), /and 99\d more[^]*1 row/);
    expect(new URL(page.url()).searchParams.get('period')).toBe('previous_month');
    expect(await page.getByLabel('Period', { exact: true }).inputValue()).toBe('previous_month');
    await fill(page, { 'Start Date': '2025-03-01', 'End Date': '2025-03-02' });
    await page.keyboard.press('Enter');
    await expectText(region(page, 'Result'), 'Mar 1, 2025 – Mar 2, 2025');
    expect(Object.fromEntries(new URL(page.url()).searchParams)).toEqual({
      startDate: '2025-03-01',
      endDate: '2025-03-02',
      more: '1000',
      sort: '["day","DESC"]',
    });
    await sortBy(page, 'day');
    await expect.poll(() => page.url()).not.toContain('DESC');
    await page.reload();
    await expectText(region(page, 'Result'), /Mar 1, 2025 – Mar 2, 2025.*and 99\d more/);
    const counts = (await runsOf(id)).map(({ parameters }) => parameters.names.length);
    expect(counts).toEqual([1000, 1000, 1]);
  });

  test('drills through to itself, and Back shows the first run again', async () => {
    const query = 'SELECT DISTINCT region FROM sales WHERE :region IS NULL OR region = :region';
    const { id } = await newReport(admin, query, {
      parameters: [{ ...PARAMETERS[0], optional: true }],
    });
    const columns = [{ name: 'region', link: { reportId: id, parameters: { region: 'region' } } }];
    await admin.ok('PUT', `/reports/instant/${id}`, { sections: [{ query, columns }] });
    const page = await openPage(server.url + reportAddress(id), AS_ADMIN);
    const chosen = () => page.getByRole('combobox', { name: 'Region' }).inputValue();
    await page.getByRole('link', { name: 'South' }).click();
    await expectRows(page, ['South']);
    expect(await chosen()).toBe('South');
    await page.goBack();
    await expectRows(page, ['North', 'South', 'West']);
    expect(await chosen()).toBe('');
    expect(await runsOf(id)).toHaveLength(2);
  });

  test('drills through with the period that it opened with', async () => {
    const query = 'SELECT :start_date AS day, :n AS n';
    const { id } = await newReport(admin, query, {
      parameters: [{ name: 'n', type: 'text', default: 'one' }],
    });
    const columns = [{ name: 'n', link: { reportId: id, parameters: { n: 'day' } } }];
    await admin.ok('PUT', `/reports/instant/${id}`, { sections: [{ query, columns }] });
    const page = await openPage(server.url + reportAddress(id), AS_ADMIN);
    const href = await page.getByRole('link', { name: 'one', exact: true }).getAttribute('href');
    expect(href).toContain('?period=previous_month&p.n=');
    expect(new URL(page.url()).search).toBe('?period=previous_month&p.n=one');
    await page.goBack();
    expect(page.url()).toBe('about:blank');
  });

  test("says once why a colleague cannot run another's link", async () => {
    const own = { name: 'region', type: 'text', from: 'user.attributes.region' };
    const choicesQuery = 'SELECT rowid, customer FROM sales WHERE region IN (:region)';
    const query = 'SELECT customer FROM sales WHERE region IN (:region) AND rowid IN (:ids)';
    const { id } = await newReport(admin, query, {
      parameters: [own, { ...PARAMETERS[1], choicesQuery, optional: false }],
    });
    const link = server.url + reportAddress(id, { parameters: { ids: ['1'] } });
    const cases = [
      [{}, /cannot be listed/, /you have none/g],
      [{ region: ['South'] }, /has the value "1"/, /not among/g],
    ] as const;
    for (const [attributes, atField, refusal] of cases) {
      const user = await newUser(admin, { attributes });
      await grant(admin, user, 'instant_report', id, 'execute', { runOnly: true });
      const page = await openPage(link, asUser(user));
      await expectText(page, 'The report has not run');
      await expectText(page.locator('.MuiAutocomplete-root'), atField);
      await page.waitForLoadState('networkidle');
      expect((await page.locator('body').innerText()).match(refusal)).toHaveLength(1);
    }
  });

  test('cancels the run that another replaces, and says when a result is gone', async () => {
    const { id } = await newReport(admin, `${COUNTING} WHERE i < :last) SELECT max(i) FROM n`, {
      parameters: [{ name: 'last', label: 'Last', type: 'number', default: '1000000000000' }],
    });
    const page = await openPage(server.url + reportAddress(id), AS_ADMIN);
    await expectText(page, 'rows so far');
    await fill(page, { Last: '7' });
    await page.keyboard.press('Enter');
    await expectRows(page, ['7']);

    const [latest] = await runsOf(id);
    const cleanedUp = { json: { ...latest, downloadUrl: null } };
    await page.route(`**/executions/${latest.id}`, (route) => route.fulfill(cleanedUp));
    await page.reload();
    await expectText(page, 'This result is no longer stored.');
    await page.goBack();
    await expectText(page, 'The run of A report was cancelled.');
    await click(page, 'Run Again');
    await click(page, 'Cancel');
    const statuses = async () => (await runsOf(id)).map(({ status }) => status);
    await expect.poll(statuses).toEqual(['cancelled', 'completed', 'cancelled']);
  });

  test('shows the latest result to someone who cannot run it, and says why', async () => {
    const { id } = await newReport(admin, SALES_QUERY);
    await runToEnd(admin, id);
    const reader = await newUser(admin);
    await grant(admin, reader, 'instant_report', id, 'read');
    const link = reportAddress(id, { period: 'this_year' });
    const page = await openPage(server.url + link, asUser(reader));
    await expectText(page, /but not run it.*The values in the link were not applied/);
    await expectText(region(page, 'Result'), /Mar 1, 2025 – Mar 31, 2025[^]*Acme/);

    await grant(admin, reader, 'instant_report', id, 'execute', { runOnly: true });
    await admin.ok('PUT', `/reports/instant/${id}`, { isActive: false });
    await page.reload();
    await expectText(page, 'This report is inactive, so it cannot be run.');
    await admin.ok('DELETE', `/reports/instant/${id}`);
    await page.reload();
    await expectText(page, 'Report Not Found');
  });

  test('Run Now asks for values, and for no dates that nothing uses', async () => {
    await newAutoMail(admin, {
      name: 'Mailed',
      query: BY_CUSTOMER,
      mailSubject: 'Customers',
      mailBody: 'Attached.',
      parameters: [{ ...PARAMETERS[0], default: 'North' }, PARAMETERS[1]],
    });
    const page = await openPage(`${server.url}/auto-mail`, AS_ADMIN);
    await click(card(page, 'Mailed'), 'Run Now');
    const form = dialog(page, 'Run Now');
    const customers = form.getByRole('combobox', { name: 'Customers' });
    // Closing the dialog while it waits for a search sends nothing.
    await page.route('**/choices/ids*', () => undefined);
    await customers.fill('Acme');
    await page.keyboard.press('Escape');
    await click(form, 'Run Now');
    await click(form, 'Cancel');
    await form.waitFor({ state: 'detached' });
    await page.unroute('**/choices/ids*');

    await click(card(page, 'Mailed'), 'Run Now');
    await customers.fill('Birch');
    await expectCount(form.getByLabel('Start Date'), 0);
    await page.keyboard.press('Escape');
    await click(form, 'Run Now');
    await page.getByRole('link', { name: 'View delivery' }).waitFor();
    await page.getByRole('tab', { name: 'Delivery History' }).click();
    await expectText(page.getByRole('table'), 'Region: North · Customers: Birch');
    await expectCount(page.getByRole('table').locator('tbody tr'), 1);
  });
});
