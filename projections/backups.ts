import { backupEvents } from '../contracts/backups.ts';
import { backupDecider, type TakenBackup } from '../domain/backups.ts';
import { evolving, isOneOf, type Projection } from './engine/projection.ts';
import { folded } from '../contracts/search.ts';

export interface BackupRecord extends TakenBackup {
  search: string;
}

export const backups: Projection<BackupRecord> = {
  name: 'backups',
  version: 1,
  indexes: [['deleted', 'createdAt']],
  changes(event) {
    if (!isOneOf(backupEvents, event)) return [];
    return evolving(event.data.backupId, backupDecider, event, (backup) => ({
      ...backup,
      search: folded(backup.createdBy, backup.createdAt, backup.sha256),
    }));
  },
};
