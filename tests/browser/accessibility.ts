import axe from 'axe-core';
import type { Page } from 'playwright-core';
import { expect } from 'vitest';

export const PHONE = { width: 375, height: 720 };

/** Waits out spinners and fades, during which colours and sizes are not final. */
async function settle(page: Page): Promise<void> {
  const isMoving = `document.getAnimations().some(({ playState }) => playState === 'running')`;
  await expect.poll(() => page.evaluate(isMoving)).toBe(false);
}

async function seriousViolations(page: Page, only?: string[]): Promise<string[]> {
  const options = { iframes: false, resultTypes: ['violations'], runOnly: only };
  const violations = await page.evaluate<axe.Result[]>(
    `axe.run(${JSON.stringify(options)}).then((results) => results.violations)`,
  );
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
}

async function useScheme(page: Page, colorScheme: 'light' | 'dark'): Promise<void> {
  await page.emulateMedia({ colorScheme });
  const shown = 'getComputedStyle(document.documentElement).colorScheme';
  await expect.poll(() => page.evaluate(shown)).toBe(colorScheme);
  await settle(page);
}

/** axe finds nothing serious in the page as it is now, in the light theme or in the dark one. */
export async function expectAccessible(page: Page): Promise<void> {
  if (await page.evaluate(`typeof axe === 'undefined'`)) await page.evaluate(axe.source);
  await useScheme(page, 'dark');
  // The themes differ in their colours alone.
  expect(await seriousViolations(page, ['color-contrast', 'link-in-text-block']), 'dark').toEqual(
    [],
  );
  await useScheme(page, 'light');
  expect(await seriousViolations(page), 'light').toEqual([]);
}

/** At 375 px, neither the page nor an open dialog scrolls sideways. Tables may, within themselves. */
export async function expectFitsPhone(page: Page): Promise<void> {
  const before = page.viewportSize() ?? PHONE;
  await page.setViewportSize(PHONE);
  const overflow = `Math.max(...[...document.querySelectorAll(
    'html, [role=dialog], .MuiDialogContent-root',
  )].map((element) => element.scrollWidth - element.clientWidth))`;
  await expect.poll(() => page.evaluate(overflow)).toBe(0);
  await page.setViewportSize(before);
}
