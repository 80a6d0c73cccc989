import { expect, test } from 'vitest';
import { executeRequest } from '../../../contracts/executions.ts';
import { rangePresets } from './presets.ts';

test("counts from the report's own today", () => {
  const presets = rangePresets('Pacific/Auckland', new Date('2024-03-31T20:00:00Z'));
  expect(presets.map(Object.values)).toEqual([
    ['Yesterday', '2024-03-31', '2024-03-31'],
    ['Last 7 days', '2024-03-25', '2024-03-31'],
    ['Month to date', '2024-04-01', '2024-04-01'],
    ['Last month', '2024-03-01', '2024-03-31'],
    ['Last quarter', '2024-01-01', '2024-03-31'],
    ['Year to date', '2024-01-01', '2024-04-01'],
  ]);
});

test('every preset can be run, even on the last day of a leap year', () => {
  const presets = rangePresets('UTC', new Date('2024-12-31T12:00:00Z'));
  expect(presets.filter((range) => !executeRequest.safeParse(range).success)).toEqual([]);
});
