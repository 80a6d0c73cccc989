import { expect, test } from 'vitest';
import type { Parameter } from '../../../contracts/parameters.ts';
import { previewRequest } from '../../../contracts/previews.ts';
import { tidyParameters } from '../form/parameter-drafts.ts';
import {
  choicesIn,
  choicesPreviewOf,
  lackOf,
  type Purpose,
  strayValues,
  valueTyped,
} from './draft-choices.ts';
import { completeParameters, withinLimit } from './preview-values.ts';

const MARCH = { startDate: '2025-03-01', endDate: '2025-03-31' };
const UNFINISHED: Parameter = { name: '', label: '', type: 'text' };
const REGION: Parameter = { name: 'region', label: 'Region', type: 'text' };
const SHOP: Parameter = {
  name: 'shop',
  label: 'Shop',
  type: 'choice',
  choicesQuery: 'SELECT id, name FROM shops WHERE region = :region',
};

function ask(region: Partial<Parameter>, typed: string, purpose: Purpose) {
  const parameters = [UNFINISHED, { ...REGION, ...region }, SHOP];
  const report = { dataSourceId: 'default', timeZone: 'UTC', maxRangeDays: 365, parameters };
  const values = { ...MARCH, parameters: { region: typed }, asUserId: 'someone' };
  return choicesPreviewOf('shop', report, values, purpose);
}

test('the request has only what the choices depend on', () => {
  const sent = previewRequest.parse(ask({}, 'West', 'preview'));
  expect(sent).toMatchObject({ query: SHOP.choicesQuery, declared: [REGION] });
  expect([sent.startDate, sent.asUserId ?? null]).toEqual([undefined, null]);
  const dated = { type: 'choice', choicesQuery: 'SELECT r FROM t WHERE d > :start_date' } as const;
  expect(ask(dated, 'West', 'preview')).toMatchObject(MARCH);
  expect(ask({ from: 'user.email' }, 'West', 'preview')).toMatchObject({ asUserId: 'someone' });
});

test("a default is chosen for the other defaults, and a preview's value for its other values", () => {
  const regionOf = (...given: Parameters<typeof ask>) => ask(...given).parameters.region;
  expect(regionOf({ default: 'North' }, 'West', 'default')).toBe('North');
  expect(regionOf({}, 'West', 'default')).toBe('West');
  expect(regionOf({ optional: true }, 'West', 'default')).toBeNull();
  expect(regionOf({ default: 'North' }, 'West', 'preview')).toBe('West');
  expect(regionOf({ default: 'North' }, '', 'preview')).toBe('North');
  expect(regionOf({ default: 'North', optional: true }, '', 'preview')).toBeNull();
  expect(lackOf(ask({}, '', 'default'))).toContain('depend on Region');
  expect(lackOf(ask({ optional: true }, '', 'default'))).toBeNull();
});

const FOUND = choicesIn({
  rows: [
    ['1.50', 'Acme'],
    ['1.50', 'Again'],
    [null, 'None'],
    ['2', null],
    ['3', 'Twin'],
    ['4', 'Twin'],
    ['5', '2'],
  ],
  truncated: false,
});

test('rows are read as a run reads them', () => {
  expect(FOUND.choices.map(({ label }) => label)).toEqual(['Acme', '2', 'Twin', 'Twin', '2']);
});

test('a typed label stands for its value, unless that is in doubt', () => {
  const typed = ['acme', 'Twin', '2', '77'].map((text) => valueTyped(text, FOUND.choices));
  expect(typed).toEqual(['1.50', 'Twin', '2', '77']);
});

test('a value is called no choice only when all the choices are known', () => {
  const values = ['1.5', 'Acme'];
  expect(strayValues(values, FOUND)).toEqual(['Acme']);
  expect(strayValues(values, { ...FOUND, isCut: true })).toEqual([]);
});

test('choices that are out of sight are not saved', () => {
  const both = { ...SHOP, choices: ['a'] };
  const drafts: Parameter[] = [
    { ...both, choicesQuery: '' },
    { ...both, type: 'text' },
    { ...both, from: 'user.email' },
  ];
  const [blank, text, own] = tidyParameters(drafts);
  expect([blank?.choices, text?.choicesQuery, own?.choicesQuery]).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
  expect(completeParameters([UNFINISHED, REGION, REGION, ...drafts])).toEqual([REGION]);
});

test("a preview's first period is within the report's limit", () => {
  expect(withinLimit(MARCH, 365)).toEqual(MARCH);
  expect(withinLimit(MARCH, 7)).toEqual({ ...MARCH, startDate: '2025-03-24' });
});
