import type { Page } from 'playwright-core';
import { expect } from 'vitest';

/** The column titles, without the empty one above the checkboxes. */
export async function headings(page: Page): Promise<string[]> {
  return (await page.getByRole('columnheader').allInnerTexts()).filter(Boolean);
}

export async function sortBy(page: Page, heading: string): Promise<void> {
  await page.getByRole('columnheader').getByText(heading, { exact: true }).click();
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
