import type { Locator, Page } from 'playwright-core';
import { expect } from 'vitest';
import { click, dialog, fill } from './harness.ts';

/** The column titles, without the empty one above the checkboxes. */
export async function headings(page: Page): Promise<string[]> {
  return (await page.getByRole('columnheader').allInnerTexts()).filter(Boolean);
}

export async function sortBy(scope: Page | Locator, heading: string): Promise<void> {
  await scope.getByRole('columnheader').getByText(heading, { exact: true }).click();
}

/** At 1280 px, every column of every table is in view without scrolling sideways. */
export async function expectTableFits(page: Page): Promise<void> {
  const before = page.viewportSize();
  await page.setViewportSize({ width: 1280, height: 800 });
  await page.getByRole('table').first().waitFor();
  const overflow = `Math.max(...[...document.querySelectorAll('table')].map(
    ({ parentElement: box }) => box.scrollWidth - box.clientWidth))`;
  await expect.poll(() => page.evaluate(overflow)).toBe(0);
  if (before) await page.setViewportSize(before);
}

/** The cells of the lines that a result's grid has drawn. A line that is on its way has empty ones. */
export async function gridLines(scope: Page | Locator, part = 'tbody'): Promise<string[][]> {
  const lines = await scope.getByRole('grid').locator(`${part} tr`).allInnerTexts();
  return lines.map((line) => line.split('\t'));
}

/** Filters a result's column, as in `{ From: '10' }` or `{ Value: 'North' }`. */
export async function filterBy(
  scope: Page | Locator,
  column: string,
  values: Record<string, string>,
  condition?: string,
): Promise<void> {
  await click(scope, 'Filter');
  const form = dialog('goto' in scope ? scope : scope.page(), 'Filter');
  await form.getByLabel('Column').selectOption({ label: column });
  if (condition) await form.getByLabel('Condition').selectOption({ label: condition });
  await fill(form, values);
  await click(form, 'Apply');
}

/** Goes to a result's last row by keyboard. */
export async function goToLastRow(scope: Page | Locator): Promise<void> {
  await scope.getByRole('grid').press('Control+ArrowDown');
}
