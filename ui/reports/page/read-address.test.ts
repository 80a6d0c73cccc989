import { expect, test } from 'vitest';
import { instantReportInput } from '../../../contracts/reports.ts';
import { datesOf } from '../runs/presets.ts';
import { reportAddress } from './address.ts';
import { readAddress } from './read-address.ts';

const query = 'SELECT :start_date';
const { parameters } = instantReportInput.parse({
  name: 'Sales',
  query,
  parameters: [
    { name: 'region', label: 'Region', type: 'choice', choices: ['West', 'East'], default: 'West' },
    { name: 'names', type: 'text', multiple: true, optional: true, default: ['Acme'] },
    { name: 'since', label: 'Since', type: 'date', optional: true },
    { name: 'me', label: 'Me', type: 'text', from: 'user.username' },
  ],
});
const report = {
  parameters,
  sections: [{ title: '', query, show: 'table' }],
  timeZone: 'UTC',
  maxRangeDays: 100,
} as Parameters<typeof readAddress>[1];
const read = (address: string) => readAddress(new URL(address, 'http://almanac.test'), report);

test('a bare address is last month with the defaults, and an empty value is blank', () => {
  expect(read('/?utm_source=mail')).toMatchObject({
    form: {
      period: 'previous_month',
      ...datesOf('previous_month', 'UTC'),
      parameters: { region: 'West', names: ['Acme'], since: null },
    },
    problems: [],
    missing: [],
  });
  expect(read('/?p.names=&p.region=')).toMatchObject({
    form: { parameters: { region: null, names: null } },
    missing: ['Region'],
  });
});

test.each([3, 1000])('%i awkward values come back as they were written', (count) => {
  const names = Array.from({ length: count }, (_, at) => ` O'Neil & "Sons", #${at}+é=%20`);
  const values = { period: 'last_7_days', parameters: { names, since: null } } as const;
  const address = reportAddress('id', values, '?sort.1=["a","ASC"]&p.old=1');
  expect(read(address)).toMatchObject({ form: values, problems: [] });
  const { search } = new URL(address, 'http://almanac.test');
  expect(search.length).toBeLessThan(2100);
  expect(new URLSearchParams(search).get('sort.1')).toBe('["a","ASC"]');
});

test.each([
  ['period=year_to_date', 'There is no period "year_to_date"'],
  ['period=constructor', 'There is no period "constructor"'],
  ['period=last_12_months', 'Date range cannot exceed 100 days'],
  ['period=this_month&endDate=2025-01-01', 'both a period and dates'],
  ['period=this_month&period=previous_day', 'gives period more than once'],
  ['startDate=2025-02-30&endDate=2025-03-01', '"2025-02-30" is not a real date'],
  ['startDate=2025-02-01', 'Please select both start and end dates'],
  ['p.region=Mars', 'Region has the value "Mars", which must be one of: West, East'],
  ['p.region=West&p.region=East', 'Region takes one value'],
  ['p.names=&p.names=Acme', 'both a blank and other values'],
  ['p.since=soon', 'Since has the value "soon", which must be a date'],
  ['p.colour=red', 'This report has no parameter "colour"'],
  ['p.me=bob', 'a link cannot set it'],
  ['region=East', 'Write p.region'],
  ['start_date=2025-01-01', 'Write startDate'],
  ['more=2#p.names=Acme', 'cut short'],
])('?%s is refused', (search, problem) => {
  expect(read(`/?${search}`).problems).toEqual([expect.stringContaining(problem)]);
});
