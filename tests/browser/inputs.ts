import type { Locator, Page } from 'playwright-core';

/** Opens one of react-admin's selects or autocompletes, and gives its options. */
export async function optionsOf(scope: Page | Locator, label: string): Promise<Locator> {
  const input = scope.getByRole('combobox', { name: label, exact: true });
  await input.click();
  await input.page().getByRole('listbox').waitFor();
  return input.page().getByRole('listbox').getByRole('option');
}

export async function pick(scope: Page | Locator, label: string, option: string): Promise<void> {
  const page = (await optionsOf(scope, label)).page();
  await page.getByRole('listbox').getByRole('option', { name: option, exact: true }).click();
  await page.getByRole('listbox', { includeHidden: true }).waitFor({ state: 'detached' });
}
