import { expect, it } from 'vitest';
import { AT, event, given } from './decider.suite.ts';
import { installationDecider } from './installation.ts';

const created = event('InstallationCreated', { installationId: 'first', format: 1 });

it('is created by the first server only', () => {
  expect(given(installationDecider).when({ id: 'first' })).toEqual([created]);
  expect(given(installationDecider, created).when({ id: 'second' })).toEqual([]);
});

it('goes on under the key of its last restore', () => {
  const restored = { ...event('BackupRestored', {}), keyId: 'new', position: '7' };
  expect(given(installationDecider, { ...created, keyId: 'old' }, restored).state).toMatchObject({
    id: 'first',
    keyId: 'new',
    restored: { at: AT, position: '7' },
  });
});
