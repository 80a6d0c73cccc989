import { expect, test } from 'vitest';
import { grant, newUser } from '../harness/client.ts';
import { newReport } from '../harness/reports.ts';
import { describeWith } from '../stack/skip.ts';
import {
  click,
  dialog,
  expectAccessible,
  expectFitsPhone,
  expectText,
  openPage,
} from './harness.ts';
import { AS_ADMIN, card, cellsOf, region, startServerWithSales } from './report-screens.ts';

const describe = await describeWith('chromium');

const DETAIL =
  'SELECT customer FROM sales WHERE region IN (:region) AND customer NOT IN (:leave_out) ORDER BY 1';

describe('Own rows', () => {
  test("an admin limits a report to each person's region, and sees it as one of them", async () => {
    const server = await startServerWithSales();
    const admin = await server.admin();
    const nora = await newUser(admin, {
      username: 'nora',
      firstName: 'Nora',
      attributes: { region: ['North'] },
    });
    const ed = await newUser(admin, { username: 'ed', firstName: 'Ed', lastName: 'Itor' });
    const other = await newReport(admin, 'SELECT 1', { name: 'Stock' });
    await grant(admin, ed, 'instant_report', other.id, 'write');
    const { id } = await newReport(admin, DETAIL, {
      name: 'Customers',
      sections: [
        { title: 'Detail', query: DETAIL },
        { title: 'Company', query: 'SELECT count(*) AS sales FROM sales' },
      ],
      parameters: [
        { name: 'region', label: 'Region', type: 'text', default: 'South' },
        { name: 'leave_out', label: 'Leave out', type: 'text', default: 'Elm' },
      ],
    });
    await grant(admin, nora, 'instant_report', id, 'execute', { runOnly: true });

    const page = await openPage(`${server.url}/instant-reports/${id}/edit`, AS_ADMIN);
    const group = (name: string) => page.getByRole('group', { name, exact: true });
    const customers = async () => (await cellsOf(region(page, 'Rows of Detail'))).flat().slice(1);
    await expect.poll(customers).toEqual(['Cedar']);
    await group('Parameters').getByRole('button', { expanded: false }).first().click();
    await click(group('Parameter 1'), 'Options');
    await page.getByLabel('Filled From').selectOption({ label: "The person's attribute" });
    await click(group('Parameter 2'), 'Options');
    await group('Parameter 2').getByLabel('Several values').check();
    await expectText(group('Parameters'), 'Company is not limited by :region.');
    await expectText(group('Parameters'), 'Ed Itor (ed) may edit "Stock"');

    await click(page, 'Refresh');
    await expectText(region(page, 'Preview'), 'their own region, and you have none');
    await page.getByRole('combobox', { name: 'Preview as User' }).fill('nora');
    await page.getByRole('option', { name: /Nora/ }).click();
    await expect.poll(customers).toEqual(['Acme', 'Birch']);
    await expectAccessible(page);
    await expectFitsPhone(page);
    await click(page, 'Update Report');

    await click(card(page, 'Customers'), 'Run Report');
    const run = dialog(page, 'Run Report');
    await expectText(run, 'and you have none');
    await click(run, 'Run As');
    await run.getByRole('combobox', { name: 'Person' }).fill('nobody');
    await click(run, 'Run Report');
    await expectText(run, 'No choice matches "nobody"');
    await run.getByRole('combobox', { name: 'Person' }).fill('Nora');
    await page.keyboard.press('Enter');
    await expectText(run, 'Limited to their region: North');
    await expectAccessible(page);
    await expectFitsPhone(page);
    await run.getByRole('combobox', { name: 'Leave out' }).fill('Elm, Oak');
    await page.keyboard.press('Enter');
    await click(run, 'Split It');
    // A value counts even if Enter was not pressed after it.
    await run.getByRole('combobox', { name: 'Leave out' }).fill('Acme');
    await click(run, 'Run Report');

    await expectText(page, 'by admin as nora');
    await expectText(page, 'Region: North · Leave out: Elm, Oak, Acme');
    await expect.poll(customers).toEqual(['Birch']);

    // The page goes on running it as her.
    await expectText(region(page, 'Controls'), 'Limited to their region: North');
    await page.getByRole('combobox', { name: 'Leave out' }).press('Backspace');
    await click(page, 'Run');
    await expect.poll(customers).toEqual(['Acme', 'Birch']);
  });
});
