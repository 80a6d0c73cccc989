import { expect, it } from 'vitest';
import { backupDecider } from './backups.ts';
import { event, given } from './decider.suite.ts';

const created = event('BackupCreated', {
  backupId: 'b',
  fileId: 'f',
  bytes: 1,
  sha256: '',
  events: 3,
  includesWarehouse: false,
});
const downloaded = event('BackupDownloaded', { backupId: 'b' });
const deleted = event('BackupDeleted', { backupId: 'b' });

it('records a backup once, and each of its downloads', () => {
  expect(given(backupDecider).when(created)).toEqual([created]);
  expect(given(backupDecider, created).when(created)).toEqual([]);
  expect(given(backupDecider, created, downloaded).when(downloaded)).toEqual([downloaded]);
});

it('knows no backup before it is made or after it is deleted', () => {
  expect(given(backupDecider).when(deleted).status).toBe(404);
  expect(given(backupDecider, created).when(deleted)).toEqual([deleted]);
  expect(given(backupDecider, created, deleted).when(downloaded).status).toBe(404);
});
