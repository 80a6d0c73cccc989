import { expect, it } from 'vitest';
import { uploadInput } from '../contracts/uploads.ts';
import { event, given } from './decider.suite.ts';
import { uploadDecider } from './uploads.ts';

const {
  columnMapping: columns,
  createTable: _,
  ...fields
} = uploadInput.parse({
  name: 'Products',
  tableName: 'products',
  columnMapping: 'SKU:sku',
  validationRules: [],
});
const definition = { ...fields, columns };
const create = { type: 'Create', id: 'u', definition, createdTable: true };
const existing = given(uploadDecider).after(create);

it('creates a configuration once', () => {
  expect(given(uploadDecider).when(create)).toEqual([
    event('UploadCreated', { uploadId: 'u', definition, createdTable: true }),
  ]);
  expect(existing.when(create)).toEqual([]);
});

it('records the whole new definition and what it replaced, and nothing for no change', () => {
  const edit = { type: 'Edit', changes: { name: 'Products', restricted: true } };
  expect(existing.when(edit)).toEqual([
    event('UploadUpdated', {
      uploadId: 'u',
      version: 2,
      definition: { ...definition, restricted: true },
      before: { restricted: false },
    }),
  ]);
  expect(existing.after(edit).when(edit)).toEqual([]);
  expect(existing.after(edit).when({ ...edit, version: 1 }).code).toBe('stale_version');
});

it('knows a deleted configuration no more', () => {
  const remove = { type: 'Delete', reason: 'Unused' };
  expect(existing.when(remove)).toEqual([
    event('UploadDeleted', { uploadId: 'u', name: 'Products', reason: 'Unused' }),
  ]);
  expect(existing.after(remove).when({ type: 'Edit', changes: { name: 'Back' } }).status).toBe(404);
});
