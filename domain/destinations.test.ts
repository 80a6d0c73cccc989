import { expect, it } from 'vitest';
import { event, given } from './decider.suite.ts';
import { destinationDecider } from './destinations.ts';

const definition = { name: 'Bank', type: 'sftp', path: null, hostKey: null, secretId: 'first' };
const create = { type: 'Create', id: 'd', definition };
const existing = given(destinationDecider).after(create);

it('creates a destination once, under a name that is free', () => {
  expect(given(destinationDecider).when(create)).toEqual([
    event('DestinationCreated', { destinationId: 'd', ...definition }),
  ]);
  expect(existing.when(create)).toEqual([]);
  const twin = { ...create, id: 'e', definition: { ...definition, name: 'bank' } };
  expect(existing.when(twin).code).toBe('duplicate');
});

it('records only what an edit changes, and the names of the secrets that it replaced', () => {
  const changes = { name: undefined, hostKey: null, secretId: 'second' };
  const edit = { type: 'Edit', id: 'd', changes, replaced: ['password'] };
  expect(existing.when(edit)).toEqual([
    event('DestinationUpdated', {
      destinationId: 'd',
      name: 'Bank',
      version: 2,
      before: { secretId: 'first' },
      after: { secretId: 'second' },
      replaced: ['password'],
    }),
  ]);
  expect(existing.after(edit).when(edit)).toEqual([]);
  expect(existing.after(edit).when({ ...edit, version: 1 }).code).toBe('stale_version');
});

it('deletes a destination only if nothing uses it', () => {
  const remove = { type: 'Delete', id: 'd', usedBy: [] };
  expect(existing.when({ ...remove, usedBy: ['Payments'] }).message).toBe(
    'This destination is still in use by: Payments',
  );
  expect(existing.when(remove)).toEqual([
    event('DestinationDeleted', { destinationId: 'd', name: 'Bank' }),
  ]);
  expect(existing.after(remove).when(remove).status).toBe(404);
});
