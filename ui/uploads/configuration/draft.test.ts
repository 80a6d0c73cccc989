import { describe, expect, test } from 'vitest';
import { uploadInput } from '../../../contracts/uploads.ts';
import { BLANK_DRAFT, bodyOf, draftOf, withMapping } from './draft.ts';
import { withProposal, withTable } from './suggestions.ts';

const saved: any = {
  ...BLANK_DRAFT,
  name: 'Budget',
  tableName: 'budget',
  dateOrder: 'DMY',
  decimalMark: null,
  mode: 'replace',
  keyColumns: ['period'],
  columns: [
    { title: '2025', column: 'period' },
    { title: 'Amount, net: EUR', column: 'amount' },
    { title: 'Note', column: 'note' },
  ],
  validationRules: [
    { column: 'period', type: 'required' },
    { column: 'period', type: 'custom', value: { oneOf: [1, 'Q2'] } },
    { column: 'amount', type: 'required', message: 'Give an amount' },
    { column: 'amount', type: 'custom', value: { min: 0 }, message: 'No credits' },
    { column: 'amount', type: 'custom', value: { max: '12345678901234567890' } },
  ],
};

test('a configuration that is opened and saved stays as it was', () => {
  const body = uploadInput.parse(bodyOf(draftOf(saved)));
  expect(body.columnMapping).toEqual(saved.columns);
  expect(body.validationRules).toEqual(saved.validationRules);
  expect(body).toMatchObject({ dateOrder: 'DMY', decimalMark: null, keyColumns: ['period'] });
});

test('a new column is required, and a stock message is not kept under a new title', () => {
  const stock = { column: 'period', type: 'required', message: '2025 is required' };
  const answered = { ...saved, validationRules: [stock] };
  const draft = { ...draftOf(answered), columnMapping: 'Quarter:period, Owner:owner' };
  expect(bodyOf(draft).validationRules).toEqual([
    { column: 'period', type: 'required' },
    { column: 'owner', type: 'required' },
  ]);
});

test('unmapping the key of a replacement does not widen it to the whole table', () => {
  expect(bodyOf({ ...draftOf(saved), columnMapping: 'Note:note' }).keyColumns).toEqual(['period']);
});

test('a sample is matched to the columns of an existing table', () => {
  const proposal: any = {
    columns: [{ title: 'Unit price', column: 'unit_price', dataType: 'integer' }],
  };
  const tables: any = [{ name: 'Prices', columns: [{ name: 'UnitPrice' }] }];
  expect(withProposal(BLANK_DRAFT, proposal, 'prices.xlsx', tables)).toMatchObject({
    columnMapping: 'Unit price:UnitPrice',
    validationRules: [],
    createTable: false,
  });
});

test('a new configuration is strict, and an edited one keeps how it reads', () => {
  expect(bodyOf(BLANK_DRAFT)).toMatchObject({ strict: true, encoding: null, shortRows: null });
  const reading = { strict: false, encoding: 'cp1250', shortRows: 'pad' };
  expect(bodyOf(draftOf({ ...saved, ...reading }))).toMatchObject(reading);
});

const typed = (draft, ...texts) =>
  texts.reduce((now, text) => ({ ...now, ...withMapping(now, text) }), draft);
const rulesIn = (draft) =>
  (bodyOf(draft).validationRules as any[]).map(
    ({ column, type, value }) => `${column} ${type === 'dataType' ? value : type}`,
  );

test('saved rules and the key follow a renamed column', () => {
  const text = draftOf(saved).columnMapping.replace(':period', ':quarter');
  const draft = typed(draftOf(saved), text);
  expect(rulesIn(draft).slice(0, 2)).toEqual(['quarter required', 'quarter custom']);
  expect(draft.keyColumns).toEqual(['quarter']);
});

describe('a form filled from a sample', () => {
  const proposal: any = {
    columns: [
      { title: 'Net', column: 'net', dataType: 'integer', required: true },
      { title: 'Net total', column: 'net_total', dataType: 'decimal', required: false },
    ],
  };
  const prices: any = { name: 'prices', columns: [{ name: 'net' }, { name: 'NetTotal' }] };
  const sampled = (fileName = 'new.csv') => ({
    ...BLANK_DRAFT,
    ...withProposal(BLANK_DRAFT, proposal, fileName, [prices]),
  });
  const naming = (draft, table) => ({ ...draft, ...withTable(draft, table) });
  const backspacing = (start, rest) =>
    [...rest].map((_, count) => start + rest.slice(0, rest.length - count - 1));

  test.each([
    ['a column is renamed', ['Net:net, Net total:sum']],
    ['a title and then its column are renamed', ['Net:net, Sum:net_total', 'Net:net, Sum:sum']],
    ['both are renamed at once', ['Net:net, Sum:sum']],
    [
      "typing passes through another column's name",
      [...backspacing('Net:net, Net total:', 'net_total'), 'Net:net, Net total:sum'],
    ],
    ['a pair is cut and typed again', ['Net:net', 'Net:net, Net total', 'Net:net, Net total:sum']],
    ['the text is emptied and typed again', ['', 'Net:n', 'Net:net', 'Net:net, Net total:sum']],
  ])('keeps its types when %s', (_, texts) => {
    expect(rulesIn(typed(sampled(), ...texts))).toEqual([
      'net required',
      'net integer',
      'sum decimal',
    ]);
  });

  test('keeps each type with its title when columns are swapped', () => {
    expect(rulesIn(typed(sampled(), 'Net total:net, Net:net_total'))).toEqual([
      'net decimal',
      'net_total required',
      'net_total integer',
    ]);
  });

  test('gives a new column nothing of a removed one', () => {
    expect(rulesIn(typed(sampled(), 'Net:net', 'Net:net, Note:note')).slice(2)).toEqual([
      'note required',
    ]);
  });

  test('gets its types back when an existing table gives way to a new one', () => {
    const existing = sampled('Prices.csv');
    expect(bodyOf(existing)).toMatchObject({
      columnMapping: 'Net:net, Net total:NetTotal',
      createTable: false,
    });
    expect(rulesIn(existing)).toEqual(['net required']);
    const renamed = naming({ ...existing, tableName: 'new' }, undefined);
    expect(bodyOf(renamed)).toEqual({ ...bodyOf(sampled()), name: 'Prices' });
    expect(renamed.createTable).toBe(true);
  });

  test("yields to a table that is chosen later, but keeps the user's names and types", () => {
    const chosen = naming(sampled(), prices);
    expect([chosen.columnMapping, chosen.createTable]).toEqual([
      'Net:net, Net total:NetTotal',
      false,
    ]);
    expect(rulesIn(chosen)).toEqual(['net required']);

    const rules = [{ column: 'net', type: 'dataType', value: 'decimal' }];
    const own = { ...sampled(), validationRules: [{ column: 'net', rules }] };
    const kept = naming(typed(own, 'Net:net, Net total:sum'), prices);
    expect([kept.columnMapping, rulesIn(kept)]).toEqual([
      'Net:net, Net total:sum',
      ['net decimal'],
    ]);
  });
});
