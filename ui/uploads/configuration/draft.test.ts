import { expect, test } from 'vitest';
import { uploadInput } from '../../../contracts/uploads.ts';
import { BLANK_DRAFT, bodyOf, draftOf } from './draft.ts';
import { withProposal } from './suggestions.ts';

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
