import { expect, test } from 'vitest';
import { plainSection } from '../../../contracts/layout.ts';
import type { Parameter } from '../../../contracts/parameters.ts';
import { instantReportFields, type ReportDefinition } from '../../../contracts/reports.ts';
import { valueText } from '../../audit/events/change-text.ts';
import { scheduled } from '../form/draft.ts';
import { changesBetween } from './changes.ts';

const SHOP: Parameter = { name: 'shop', label: 'Shop', type: 'choice', choices: ['a', 'b'] };
const QUERIED: Parameter = {
  ...SHOP,
  choices: undefined,
  choicesQuery: 'SELECT id\nFROM shops',
  optional: true,
};
const REPORT: ReportDefinition = {
  ...instantReportFields.parse({ name: 'Sales', query: 'SELECT 1', parameters: [SHOP] }),
  timeZone: 'UTC',
  chart: null,
  sections: [plainSection('SELECT 1')],
};

function linkedTo(reportId: string): ReportDefinition {
  const link = { reportId, parameters: { shop: 'id' } };
  return {
    ...REPORT,
    sections: [{ ...plainSection('SELECT 1'), columns: [{ name: 'name', link }] }],
  };
}

test('a query of choices is a change of its own, and the usual range is no news', () => {
  expect(
    changesBetween(REPORT, { ...REPORT, parameters: [QUERIED], maxRangeDays: 1830 }, []),
  ).toEqual([
    {
      label: 'Parameters',
      before: 'Shop (:shop), choice of a | b',
      after: 'Shop (:shop), choice from a query, blank means all',
    },
    { label: 'Choices of Shop', before: '', after: 'SELECT id\nFROM shops' },
    { label: 'Longest Date Range', before: '365 days', after: '1,830 days' },
  ]);
  const created = changesBetween(undefined, REPORT, []).map(({ label }) => label);
  expect(created).not.toContain('Longest Date Range');
});

test('a link names its report, and one to another of the same name is still a change', () => {
  const names = new Map([['r1', 'Orders']]);
  expect(changesBetween(linkedTo('gone'), linkedTo('r1'), [], names)).toEqual([
    {
      label: 'Layout',
      before: 'name links to the report gone, passing id as :shop',
      after: 'name links to the report "Orders", passing id as :shop',
    },
  ]);
  names.set('r2', 'Orders');
  expect(changesBetween(linkedTo('r1'), linkedTo('r2'), [], names)).toHaveLength(1);
});

test('a group or a destination that cannot be named is still a change', () => {
  const usual = scheduled(REPORT);
  const before = { ...usual, mailGroupIds: ['g1'] };
  const after: typeof usual = {
    ...usual,
    mailGroupIds: ['g2'],
    destinations: [{ destinationId: 'd1', formats: ['csv', 'pdf'] }],
    waitUntil: { query: 'SELECT true', hours: 6 },
  };
  const names = { groups: new Map([['g2', 'Finance']]) };
  expect(changesBetween(before, after, [], undefined, names)).toEqual([
    { label: 'Groups', before: 'Group g1', after: 'Finance' },
    { label: 'Destinations', before: '', after: 'Destination d1: CSV, PDF' },
    { label: 'Wait Until', before: '', after: 'SELECT true' },
    { label: 'Hours to Wait', before: '', after: '6' },
  ]);
});

test('the audit has the same words, and the SQL line by line', () => {
  expect(valueText('parameters', [QUERIED], 'UTC').split('\n')).toEqual([
    'Shop (:shop), choice from a query, blank means all',
    '    SELECT id',
    '    FROM shops',
  ]);
  expect(valueText('maxRangeDays', 1, 'UTC')).toBe('1 day');
});
