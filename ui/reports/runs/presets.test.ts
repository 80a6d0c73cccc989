import { expect, test } from 'vitest';
import { allowedPeriods, datesOf, PERIOD_LABELS, PERIOD_NAMES, usualPeriod } from './presets.ts';

test("counts from the report's own today", () => {
  const now = new Date('2024-03-31T20:00:00Z');
  const periods = PERIOD_NAMES.map((name) => [
    PERIOD_LABELS[name],
    ...Object.values(datesOf(name, 'Pacific/Auckland', now)),
  ]);
  expect(periods).toEqual([
    ['Yesterday', '2024-03-31', '2024-03-31'],
    ['Last 7 days', '2024-03-25', '2024-03-31'],
    ['Month to date', '2024-04-01', '2024-04-01'],
    ['Last month', '2024-03-01', '2024-03-31'],
    ['Last quarter', '2024-01-01', '2024-03-31'],
    ['Year to date', '2024-01-01', '2024-04-01'],
    ['Last 12 months', '2023-04-01', '2024-03-31'],
  ]);
});

test('every period can be run, even on the last day of a leap year', () => {
  const report = { timeZone: 'UTC', maxRangeDays: 365 };
  expect(allowedPeriods(report, new Date('2024-12-31T12:00:00Z'))).toEqual(PERIOD_NAMES);
});

test('a report with a short range offers only what fits', () => {
  const report = { timeZone: 'UTC', maxRangeDays: 7 };
  const now = new Date('2024-12-20T12:00:00Z');
  expect(allowedPeriods(report, now)).toEqual(['previous_day', 'last_7_days']);
  expect(usualPeriod(report, now)).toBe('last_7_days');
});
