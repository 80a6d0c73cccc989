import { expect, it } from 'vitest';
import { dataSourceDecider } from './data-sources.ts';
import { event, given } from './decider.suite.ts';

const definition = { name: 'Sales', dialect: 'postgres', database: 'sales', secretId: 'first' };
const add = { type: 'Add', id: 's', definition };
const existing = given(dataSourceDecider).after(add);

it('adds a source once', () => {
  expect(given(dataSourceDecider).when(add)).toEqual([
    event('DataSourceAdded', { dataSourceId: 's', ...definition }),
  ]);
  expect(existing.when(add)).toEqual([]);
});

it('records only the fields that an edit changes', () => {
  const edit = {
    type: 'Edit',
    changes: { name: undefined, database: 'sales', secretId: 'second' },
  };
  expect(existing.when(edit)).toEqual([
    event('DataSourceUpdated', {
      dataSourceId: 's',
      name: 'Sales',
      version: 2,
      before: { secretId: 'first' },
      after: { secretId: 'second' },
    }),
  ]);
  expect(existing.after(edit).when(edit)).toEqual([]);
  expect(existing.after(edit).when({ ...edit, version: 1 }).code).toBe('stale_version');
});

it('removes a source only if nothing uses it', () => {
  expect(existing.when({ type: 'Remove', usedBy: ['Stock', 'Orders'] }).message).toBe(
    'This data source is still in use by: Stock, Orders',
  );
  const remove = { type: 'Remove', usedBy: [] };
  expect(existing.when(remove)).toEqual([
    event('DataSourceRemoved', { dataSourceId: 's', name: 'Sales' }),
  ]);
  expect(existing.after(remove).when(remove).status).toBe(404);
});
