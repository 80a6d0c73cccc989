import { expect, test } from 'vitest';
import { layoutMessages, plainSection, type Section } from '../../../contracts/layout.ts';
import type { Parameter } from '../../../contracts/parameters.ts';
import type { Chartable } from '../results/chart-choice.ts';
import { remedyFor, withColumn, withNewPivot, withSubtotals } from './layout-edits.ts';
import { inputsOf, linkableColumns, missingDate, passedByName, passedTo } from './link-edits.ts';

const parameters: Parameter[] = [
  { name: 'customer_id', label: 'Customer', type: 'number' },
  { name: 'area', label: 'Region', type: 'text', optional: true },
  { name: 'constructor', label: 'Maker', type: 'text', default: 'x' },
  { name: 'me', label: 'Me', type: 'text', from: 'user.email' },
];
const inputsFor = (sql: string) => inputsOf({ parameters, sections: [plainSection(sql)] });

test('a link fills no own-rows parameter, and dates only if the report uses them', () => {
  expect(inputsFor('SELECT 1').map(({ name, otherwise }) => [name, otherwise])).toEqual([
    ['customer_id', 'asked'],
    ['area', 'all'],
    ['constructor', 'default'],
  ]);
  const stale = { area: 'a', me: 'b', gone: 'c', start_date: 'd', end_date: 'd' };
  expect(passedTo(inputsFor('SELECT 1'), stale)).toEqual({ area: 'a' });
});

test('columns are matched by name or label, and the dates both or not at all', () => {
  const inputs = inputsFor('SELECT :end_date');
  const columns = ['customer', 'Customer ID', 'region', 'me', 'start_date'];
  const passed = { customer_id: 'Customer ID', area: 'region' };
  expect(passedByName(inputs, columns)).toEqual(passed);
  const dates = { start_date: 'start_date', end_date: 'End Date' };
  expect(passedByName(inputs, [...columns, 'End Date'])).toEqual({ ...passed, ...dates });
  expect(missingDate({ end_date: 'day' })).toBe('start_date');
});

const view: Chartable & { measures: string[] } = {
  columns: [
    { name: 'region', type: 'text' },
    { name: 'month', type: 'text' },
    { name: 'amount', type: 'decimal' },
  ],
  defaultChart: null,
  measures: ['amount'],
};
const link = { reportId: 'r1', parameters: { area: 'region' } };
const linked: Section = { ...plainSection('…'), columns: [{ name: 'amount', link }] };

test('other edits of the layout keep a link', () => {
  const changes = [
    withColumn(linked, view, 'amount', { label: 'Net', hidden: true }),
    withSubtotals(linked, view, 'region'),
    withNewPivot(linked, view, 'month'),
  ];
  for (const { columns } of changes) expect(columns).toMatchObject([{ name: 'amount', link }]);
});

test('of a pivot only the names of its rows can link, and a link that fails can be removed', () => {
  const pivoted = { ...linked, pivot: { across: 'month', value: 'amount' } };
  expect(linkableColumns(pivoted, view)).toEqual(['region']);
  expect(linkableColumns({ ...linked, show: 'chart' }, view)).toEqual([]);
  const warning = `${layoutMessages.noLink('amount')}, because it is summed.`;
  expect(remedyFor(warning, pivoted)).toEqual({ label: 'Remove Link', change: { columns: [] } });
});
